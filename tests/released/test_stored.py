"""Configs, results and responses that a release stored still open, and later ones are refused."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from fitlimits import InputError
from fitlimits.collection.export import export_tables
from fitlimits.collection.site import read_study
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import REFERENCE, WORKFLOW
from fitlimits.pipeline.scenarios import scenario_cells
from fitlimits.pipeline.verification.folder import read_run

HERE = Path(__file__).parent
EXPORTED = {  # the released columns of each table, after those that say whose row it is
    "drawings": "task given x y hidden_y response_time",
    "ranks": "task curve rank shown_at log_factor lengthscale log_likelihood response_time",
    "closing": "plausible why unclear response_time",
    "participants": "answers started completion_code stimuli_hash",
}


def load(path):
    return yaml.safe_load(path.read_bytes())


def resolved(name):
    config = load(WORKFLOW / "config.yaml")
    update_config(config, load(HERE / name))
    return resolve(config)


def leaves(value, keys=()):
    """Yield each single value of a config, with the keys and positions that lead to it."""
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*keys, key))
    elif value is not None:
        yield keys, value


@pytest.mark.parametrize("name", ["config-1.yaml", "config-e36275b.yaml"])
def test_a_config_keeps_every_value(name):
    assert set(leaves(load(HERE / name))) - set(leaves(resolved(name))) == set()


def test_a_scenario_reaches_the_sweep():
    (cell,) = scenario_cells(resolved("config-e36275b.yaml"), "a")
    gp = {"kernel": "matern12", "fit_kernel": "matern52", "inputs": "random", "known": ["noise_sd"]}
    assert cell.settings["sweep"].items() >= (gp | {"seed": 4}).items()
    assert cell.replicates == 7


def test_database_1_exports_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript((HERE / "responses-1.sql").read_text())
    tables = export_tables(tmp_path / "db")
    drawn = tables["drawings"].query("not given")[["x", "y", "response_time"]]
    assert drawn.to_numpy().tolist() == [[41, 0.5, 1.25], [42, -1, 2]]
    assert list(tables["ranks"]["shown_at"]) == [3, 1, 2, 7, 6, 5, 4]
    assert tables["ranks"].set_index("curve")["rank"]["true"] == 3
    assert list(tables["closing"]["why"]) == ["Too smooth"]
    assert list(tables["participants"]["finished"]) == [False, True]
    for name, columns in EXPORTED.items():
        assert {"participant", "experiment", "set", "finished", *columns.split()} <= {*tables[name]}
        assert set(tables[name]["format_version"]) == {1}


def test_results_1_open_and_their_columns_are_still_written():
    """`run-1` is a part of the results of configs/quick.yaml. The reference is a run of today."""
    run, today = read_run(HERE / "run-1"), read_run(REFERENCE)
    assert (run.config["gp"]["max_n"], len(run.verdicts)) == (30, 15)
    assert set(run.verdicts) <= set(today.verdicts)
    assert list(run.tables) == ["oracle/summary.csv", "gp/summary.csv"]
    assert not {*run.tables, "claims.csv"} & set(run.altered)
    for name, table in run.tables.items():
        assert set(table) <= set(today.tables[name])


@pytest.mark.parametrize(
    ("stored", "name", "read"),
    [
        ("site-1.json", "study.json", read_study),
        ("run-1/provenance.json", "provenance.json", read_run),
    ],
)
def test_json_of_a_later_version_is_refused(tmp_path, stored, name, read):
    later = json.loads((HERE / stored).read_bytes()) | {"format_version": 2}
    (tmp_path / name).write_text(json.dumps(later))
    with pytest.raises(InputError, match=r"later fitlimits|another release"):
        read(tmp_path)
