"""Every JSON key and CSV column that a release gave is still given, for the same command.

So are the values that follow from a documented definition. Estimates and intervals may improve.
"""

import json
from pathlib import Path

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from fitlimits.cli.app import app

HERE = Path(__file__).parent
RELEASED = yaml.safe_load((HERE / "results.yaml").read_bytes())
# Intervals that three people cannot support, as CHANGELOG.md says. Their keys and columns remain.
WITHHELD = {"kernel": ("rbf", "rational_quadratic")}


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


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASED)
def test_keys_columns_and_values_remain(name, tmp_path, monkeypatch):
    released, output = RELEASED[name], tmp_path / "out.csv"
    monkeypatch.chdir(HERE / "tables")
    words = [*released["command"].split(), "--json", "--output", str(output)]
    result = CliRunner().invoke(app, words)
    assert result.exit_code == 0, result.exception
    records, table = json.loads(result.stdout), pd.read_csv(output)
    assert all(set(released["every_record"]) <= set(record) for record in records)
    given = {kind for record in records for kind in kinds(record)}
    for family in WITHHELD.get(name, ()):
        assert records[0]["kernels"][family]["noise_sd_interval"] is None
        given.add(f"kernels.{family}.noise_sd_interval[]: number")
    assert set(released["json"]) - given == set()
    assert set(released["csv"]) - set(table) == set()
    for key, value in released["values"].items():
        assert table[key][0] == (value if isinstance(value, str) else pytest.approx(value, 1e-3)), (
            key
        )
