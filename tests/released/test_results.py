"""Every JSON key and CSV column that a release gave is still given, for the same command."""

import json
import shlex
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from fitlimits.cli.app import app

HERE = Path(__file__).parent
RELEASED = [
    pytest.param(line, entry, id=line)
    for path in sorted(HERE.glob("results-*.yaml"))
    for line, entry in yaml.safe_load(path.read_bytes()).items()
]


def write_tables(folder):
    """Write small cuts of the examples. Where there are groups, the last one is unusable."""
    trials, series, drawings, ranks = (
        pd.read_csv(HERE.parents[1] / f"examples/{name}.csv")
        for name in ("trials", "series", "drawings", "ranks")
    )
    series = series[:16].assign(depth=[n * 7 % 16 for n in range(16)], day=range(16))
    tables = {
        "trials": [trials.query("observer == 'sim1'"), trials[:1].assign(observer="once")],
        "series": [series, series[:1].assign(site="once")],
        "drawings": [drawings.query("task == 'wave' and participant in ['sim1', 'sim2', 'sim3']")],
        "ranks": [ranks],
    }
    for name, parts in tables.items():
        pd.concat(parts).to_csv(folder / f"{name}.csv", index=False)


def kinds(value, name=""):
    """Yield each key of JSON, with the kind of value that it has where it is not null."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from kinds(item, f"{name}.{key}".lstrip("."))
    elif isinstance(value, list):
        for item in value:
            yield from kinds(item, f"{name}[]")
    elif value is not None and not name.startswith("warnings"):
        yield f"{name}: {'text' if isinstance(value, str) else 'number'}"


def keys(line):
    result = CliRunner().invoke(app, [*shlex.split(line), "--json", "--output", "out.csv"])
    assert result.exit_code == 0, result.exception
    records = json.loads(result.stdout)
    return {
        "every_record": [key for key in records[0] if all(key in record for record in records)],
        "json": list(dict.fromkeys(kind for record in records for kind in kinds(record))),
        "csv": list(pd.read_csv("out.csv")),
    }


@pytest.mark.parametrize(("line", "released"), RELEASED)
def test_keys_and_columns_remain(line, released, tmp_path, monkeypatch):
    write_tables(tmp_path)
    monkeypatch.chdir(tmp_path)
    for form, names in keys(line).items():
        assert set(released[form]) - set(names) == set(), form
