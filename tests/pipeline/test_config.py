import json

import pytest
import yaml
from snakemake.cli import parse_config
from snakemake.common.configfile import load_configfile

from fitlimits.errors import InputError
from fitlimits.pipeline.arguments import for_snakemake
from fitlimits.pipeline.claims import changed_settings
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.config_files import has_settings
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.studies.catalogue import STUDIES


def settings(override):
    return resolve(yaml.safe_load(override))


def test_the_shipped_file_spells_out_the_defaults():
    assert settings((WORKFLOW / "config.yaml").read_text()) == settings("{}")


@pytest.mark.parametrize("designs", [None, [[60, 2]]])
def test_only_what_differs_counts_as_changed_also_in_the_provenance_record(designs):
    config = resolve({"extensions": {"power": {"designs": designs}}} if designs else {})
    for form in config, json.loads(json.dumps(config)):
        expected = {"extensions.power.designs": designs} if designs else {}
        assert changed_settings(form, STUDIES) == expected


@pytest.mark.parametrize(
    "path", sorted((WORKFLOW / "configs").glob("*.yaml")), ids=lambda p: p.name
)
def test_shipped_configs_keep_their_own_results(path):
    assert settings(path.read_text())["results_dir"] == f"results-{path.stem}"


def test_numbers_as_text_give_the_same_settings():
    assert settings(
        "gp: {datasets: ['100', '1e3'], noise_sd: 2e-1, fit_kernel: 'null'}"
    ) == settings("{}")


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
        ("oracle: {models: [{link: logitsic}]}", "link is 'logitsic'. It must be one of"),
        ("experiment: {completion_code: 0123}", "completion_code .* in quotes"),
        (
            "own_data: {lengthscale: {a: {file: f, x: x, y: y, kernel: matern}}}",
            "own_data.lengthscale.a.*matern",
        ),
        ("own_data: {ranks: {a: {file: f, bye: g}}}", "own_data.ranks.a.bye .* mean by"),
        ("oracle: {models: [{}]}", r"oracle.models \(entry 1\).link is missing"),
        ("gp: {datasets: [5, 5]}", "without repeats"),
        ("gp: null", "gp is None. It must be a mapping"),
        ("results_dir: ~nobody", "results_dir .* folder"),
        ("results_dir: ~no-such-person/a", "results_dir .* folder"),
        ("results_dir: /dev/null/a", "results_dir .* folder"),
        ("results_dir: a <b>", "results_dir .* <brackets>"),
        ("paper: {prefix: run2}", "paper.prefix .* letters"),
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


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"gp: {max_n: 5}\nseed: 2\ngp: {noise_sd: 1}", "'gp' is on line 1 and again on line 3"),
        (b"gp:\n  max_n: 5\n  max_n: 6", "'max_n' is on line 2"),
        ("# donn\xe9es".encode("latin-1"), "not UTF-8"),
        (b"gp: {max_n: 5", "cannot be used"),
        (b"scenarios:\n  2027_01_02: {study: gp}", "2027_01_02 on line 2 .* 20270102"),
        (b"own_data: {ranks: {a: {file: 010}}}", "010 on line 1 would be read as 8"),
        (b"results_dir: 1.10", "1.10 would lose .* in quotes"),
        (b"- seed", "must hold lines"),
    ],
)
def test_unusable_file_is_refused(content, message, tmp_path):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        has_settings(tmp_path / "config.yaml")


def test_a_file_of_comments_changes_nothing(tmp_path):
    (tmp_path / "a.yaml").write_text("# seed: 2\n")
    assert load_configfile(for_snakemake(["--configfile", str(tmp_path / "a.yaml")])[1]) == {}


def test_dotted_keys_reach_the_config():
    words = ["gp.max_n=50", "gp.diagnostics.sizes=[3, 4]", "experiment.consent=It's fine: yes"]
    _, *entries = for_snakemake(["--config", *words, "seed=2"])
    assert resolve(parse_config(entries)) == settings(
        """{seed: 2, gp: {max_n: 50, diagnostics: {sizes: [3, 4]}},
        experiment: {consent: "It's fine: yes"}}"""
    )


def test_plain_numbers_and_anything_under_custom_are_accepted(tmp_path):
    (tmp_path / "a.yaml").write_text("gp: {datasets: [10_000, +5, 0]}\ncustom: {mode: 0755}")
    assert has_settings(tmp_path / "a.yaml")


@pytest.mark.parametrize("name", ["2027_01_02", "007", "1.10", "1e3", ".5", "nan", "a #2", "a/b"])
def test_a_results_folder_keeps_its_name(name):
    mended = for_snakemake(["--config", f"results_dir={name}"])
    assert resolve(parse_config(mended[1:]))["results_dir"] == name
    assert for_snakemake(mended) == mended  # or Snakemake would be restarted for ever
