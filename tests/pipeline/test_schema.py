import json

import pytest
import yaml
from jsonschema import Draft7Validator

from fitlimits.errors import InputError
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.pipeline.scenarios import scenario_cells
from fitlimits.pipeline.schema import SCHEMA, config_schema

STORED = json.loads(SCHEMA.read_bytes())
EDITOR = Draft7Validator(STORED)
SHIPPED = [WORKFLOW / "config.yaml", *WORKFLOW.glob("configs/*.yaml")]


def test_the_schema_is_current():
    Draft7Validator.check_schema(STORED)
    assert config_schema() == STORED, "Run `make schema`."


def test_shipped_and_released_configs_are_valid():
    for path in *SHIPPED, *WORKFLOW.glob("tests/released/config-*.yaml"):
        EDITOR.validate(yaml.safe_load(path.read_bytes()))
    for path in SHIPPED:
        named = path.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        assert (path.parent / named).resolve() == SCHEMA


def test_every_setting_is_described():
    def lacking(node, key):
        for name, own in node.get("properties", {}).items():
            if not {"description", "properties", "propertyNames"} & set(own):
                yield f"{key}.{name}"
            yield from lacking(own, f"{key}.{name}")
        if isinstance(entry := node.get("additionalProperties"), dict):
            yield from lacking(entry, key)

    assert list(lacking(STORED, "")) == []


@pytest.mark.parametrize(
    ("template", "good", "bad"),
    [
        ("gp: {%s: 3}", "lengthscale", "lenghtscale"),
        ("gp: {max_n: %s}", "1", "0"),
        ("gp: {noise_sd: %s}", "1", "-1"),
        ("gp: {datasets: %s}", "[5, 6]", "[5, 5]"),
        ("gp: {inputs: %s}", "random", "odd"),
        ("gp: {fit_kernel: %s}", "null", "matern"),
        ("gp: {kernel: '%s'}", f"{WORKFLOW}/examples/mine.py:bump", "mine.py"),
        ("oracle: {models: [{link: cloglog, sd_ratio: %s}]}", "2", "0"),
        ("extensions: {power: {designs: [%s]}}", "[5, 2]", "[5, 1]"),
        ("experiment: {completion_code: %s}", "'12'", "12"),
        ("paper: {prefix: %s}", "Two", "Run2"),
        ("own_data: {ceiling: {a: {file: f, stimulus: s, response: r, %s: 1}}}", "positive", "yes"),
        ("scenarios: {%s: {study: gp}}", "a-1", "a/1"),
        ("scenarios: {a: {study: %s, set: {max_n: 9}}}", "gp", "oracle"),
        ("scenarios: {a: {study: gp, set: {datasets: %s}}}", "9", "0"),
        ("scenarios: {a: {study: oracle, vary: {lapse: [%s]}}}", "0.01", "2"),
        ("scenarios: {a: {study: claims, vary: {%s: [9]}}}", "gp.max_n", "max_n"),
    ],
)
def test_an_editor_takes_and_refuses_what_a_run_does(template, good, bad):
    def run(config):
        resolved = resolve(config)
        return [scenario_cells(resolved, name) for name in resolved["scenarios"]]

    good, bad = (yaml.safe_load(template % value) for value in (good, bad))
    run(good)
    EDITOR.validate(good)
    with pytest.raises(InputError):
        run(bad)
    assert not EDITOR.is_valid(bad)
