"""`--log`, `--predict` and the band of a new reading."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from fitlimits import lengthscale
from fitlimits.cli.app import app
from fitlimits.errors import InputError
from fitlimits.gp import GaussianProcess

GIVEN = {"x": "x", "y": "y", "kernel": "rbf", "trend": "none", "period": "none"}
X = np.arange(30.0)
TABLE = pd.DataFrame({"x": X, "y": GaussianProcess(4, 1, 0.3).sample(X, np.random.default_rng(0))})


def test_log_fits_the_log_and_forecasts_in_the_units_of_y():
    plain = lengthscale(TABLE.assign(e=0.1), **GIVEN, y_error="e")
    table = TABLE.assign(y=np.exp(TABLE["y"]), e=0.1 * np.exp(TABLE["y"]))
    logged = lengthscale(table, **GIVEN, y_error="e", log=True)
    assert logged[0]["interval"] == pytest.approx(plain[0]["interval"], rel=1e-4)
    ends = ["mean", "low", "high", "reading_low", "reading_high"]
    expected = np.exp(plain.predict([3.5, 33])[ends])
    pd.testing.assert_frame_equal(logged.predict([3.5, 33])[ends], expected, rtol=1e-3)
    with pytest.raises(InputError, match="--log needs values above 0"):
        lengthscale(TABLE, **GIVEN, log=True)


@pytest.mark.slow
def test_the_band_of_a_reading_holds_new_readings_where_the_functions_does_not():
    x, rng = np.arange(0, 30, 0.25), np.random.default_rng(1)
    draws, held = GaussianProcess(4, 1, 0.3).sample(x, rng, 25), np.arange(len(x)) % 4 > 0
    inside = []
    for y in draws:
        band = lengthscale(pd.DataFrame({"x": x[~held], "y": y[~held]}), **GIVEN).predict(x[held])
        new = pd.Series(y[held])
        inside.append(
            [new.between(band[f"{k}low"], band[f"{k}high"]).mean() for k in ("reading_", "")]
        )
    reading, function = np.mean(inside, axis=0)
    assert function < 0.8 < 0.92 < reading < 0.98


def test_a_file_of_x_gives_each_group_its_own_forecast_everywhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sites = [
        TABLE.assign(site="a"),
        TABLE.assign(site="b", y=TABLE["y"] + 10),
        TABLE[:2].assign(site="c"),
    ]
    pd.concat(sites).to_csv("data.csv", index=False)
    (tmp_path / "new.csv").write_text("Planned\nSite;X\na;3,5\nb;3,5\nb;33\nc;1\n")
    words = ["lengthscale", "data.csv", "--by", "site", "--predict", "new.csv"]
    words += [f"--{key}={value}" for key, value in GIVEN.items()]
    rows = json.loads(CliRunner().invoke(app, [*words, "--json", "--output", "out.csv"]).stdout)
    expected = lengthscale(TABLE, **GIVEN).predict([3.5, 3.5, 33])["reading_low"] + [0, 10, 10]
    assert [(row["group"]["site"], row["x"]) for row in rows] == [
        ("a", 3.5),
        ("b", 3.5),
        ("b", 33),
        ("c", 1),
    ]
    assert [row["reading_low"] for row in rows[:3]] == pytest.approx(list(expected), abs=1e-4)
    assert (rows[3]["mean"], rows[3]["status"]) == (None, "unusable")
    assert list(pd.read_csv("out.csv")["reading_low"][:3]) == pytest.approx(
        list(expected), abs=1e-4
    )
    assert f" {expected[2]:.4g}, " in CliRunner().invoke(app, words).stdout
    assert "is the input file" in str(
        CliRunner().invoke(app, [*words, "--output", "new.csv"]).exception
    )


def test_a_bad_date_to_forecast_at_is_named_by_its_own_file_and_row(tmp_path):
    table = TABLE.assign(x=pd.date_range("2024-01-01", periods=30).astype(str))
    (tmp_path / "new.csv").write_text("x\n2024-02-01\nsoon\n")
    with pytest.raises(InputError, match=r"Row 3 of column 'x' in new\.csv"):
        lengthscale(table, **GIVEN, predict=tmp_path / "new.csv")


@pytest.mark.parametrize(
    "errors", [1e-4, 1e-12, [0.01] * 39 + [1e12]], ids=["tiny", "nil", "masked"]
)
def test_known_errors_that_say_little_leave_the_band_as_it_is(errors):
    x = np.linspace(0, 10, 40)
    y = np.random.default_rng(0).normal(np.sin(x) * np.cos(0.37 * x), 0.1)
    table, options = (
        pd.DataFrame({"x": x, "y": y, "e": errors}),
        {"x": "x", "y": "y", "kernel": "rbf"},
    )
    plain, known = (lengthscale(table, y_error=e, **options).predict([5.0]) for e in (None, "e"))
    np.testing.assert_allclose(known[["low", "high"]], plain[["low", "high"]], atol=0.02)


def test_a_forecast_allows_for_both_instruments_where_they_alternate_at_random():
    rng = np.random.default_rng(0)
    x, offset = np.arange(160.0), 8 * (rng.random(160) < 0.4)
    table = pd.DataFrame({"x": x, "y": np.sin(x / 12) + offset + rng.normal(0, 0.2, 160)})
    results = lengthscale(table[::2], x="x", y="y")
    assert "two levels" in results[0]["model"]
    band, y = results.predict(x[1::2]), table["y"][1::2].to_numpy()
    assert np.mean((band["reading_low"] < y) & (y < band["reading_high"])) > 0.9
