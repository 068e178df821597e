import pytest
import yaml
from snakemake.utils import update_config

from fitlimits.errors import InputError
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW


def settings(override):
    config = yaml.safe_load((WORKFLOW / "config.yaml").read_bytes())
    update_config(config, yaml.safe_load(override))
    return resolve(config)


@pytest.mark.parametrize(
    "path", sorted((WORKFLOW / "configs").glob("*.yaml")), ids=lambda p: p.name
)
def test_shipped_configs_keep_their_own_results(path):
    assert settings(path.read_text())["results_dir"] == f"results-{path.stem}"


def test_numbers_as_text_give_the_same_settings():
    assert settings("gp: {datasets: ['100', '1e3'], noise_sd: 2e-1}") == settings("{}")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("gp: {lenghtscale: 3}", "gp.lenghtscale is not a setting. Did you mean lengthscale?"),
        ("gp: {max_n: 2.5}", "gp.max_n is 2.5. It must be a whole number"),
        ("gp: {noise_sd: .nan}", "gp.noise_sd .* finite number"),
        ("gp: {datasets: 100}", "gp.datasets .* list"),
        ("gp: {lengthscale: 1e7}", "inside gp.lengthscale_bounds"),
        ("seed: true", "seed is True"),
        ("oracle: {passes: 1}", "oracle.passes is 1. It must be at least 2"),
        ("oracle: {consistencies: [0.55]}", "oracle.consistencies .* out of reach"),
        ("oracle: {models: [{link: logitsic}]}", "link is 'logitsic'"),
        ("experiment: {completion_code: 0123}", "completion_code .* in quotes"),
        ("own_data: {lengthscale: {a: {file: f, x: x, y: y, kernel: matern}}}", "a.kernel is"),
        ("format_version: 2", "format_version"),
    ],
)
def test_bad_setting_names_the_key_and_remedy(override, message):
    with pytest.raises(InputError, match=message):
        settings(override)


def test_every_key_is_documented():
    def keys(mapping, prefix=""):
        for key, value in mapping.items():
            nested = isinstance(value, dict) and value
            yield from keys(value, f"{prefix}{key}.") if nested else [f"`{prefix}{key}`"]

    page = (WORKFLOW / "docs/config.md").read_text()
    assert [key for key in keys(settings("{}")) if key not in page] == []
