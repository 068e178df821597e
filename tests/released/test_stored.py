"""Configs and collected responses that were stored with a release still open whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from fitlimits.collection.export import export_tables
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.pipeline.scenarios import scenario_cells

HERE = Path(__file__).parent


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
