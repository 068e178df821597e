"""What was written for a release, or stored by one, still works."""

import inspect
import sqlite3
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml
from snakemake.utils import update_config
from typer.main import get_command

from fitlimits.cli.app import app
from fitlimits.experiments.export import export_tables
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.locations import WORKFLOW

HERE = Path(__file__).parent


def load(path):
    return yaml.safe_load(path.read_bytes())


@pytest.mark.parametrize("path", sorted(HERE.glob("interface-*.yaml")), ids=lambda path: path.stem)
def test_flags_and_arguments_remain(path):
    released = load(path)
    for words, flags in released["flags"].items():
        command = get_command(app)
        for word in words.split():
            command = command.commands[word]
        assert set(flags) <= {flag for option in command.params for flag in option.opts}, words
    for name, arguments in released["arguments"].items():
        assert set(arguments) <= set(inspect.signature(resolve_name(name)).parameters)


def test_config_1_is_accepted():
    config = load(WORKFLOW / "config.yaml")
    update_config(config, load(HERE / "config-1.yaml"))
    assert resolve(config)["own_data"]["ceiling"]["a"]["by"] == "observer"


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
