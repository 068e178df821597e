import numpy as np
import pandas as pd
import pytest
from scipy.special import digamma

from fitlimits.oracle.calibration import calibrate_all
from fitlimits.oracle.entropy import grassberger, plug_in
from fitlimits.oracle.simulation import Design
from fitlimits.studies.coverage.simulation import coverage_runs, coverage_table
from fitlimits.studies.passes.simulation import passes_runs, passes_table

DESIGN = Design(1200, 400, 2)


@pytest.fixture(scope="module")
def calibration():
    return calibrate_all([{"link": "logistic"}], [0.75])


def test_grassberger_matches_its_definition(counts):
    def g(n):
        return digamma(n) + (-1) ** n * (digamma((n + 1) / 2) - digamma(n / 2)) / 2

    expected = 2 * (g(5) - (2 * g(2) + 3 * g(3)) / 5)
    assert grassberger(counts([0, 0, 1, 0, 0, 0])) == pytest.approx(expected)


def test_plug_in_on_pairs(counts):
    assert plug_in(counts([150, 100, 150])) == pytest.approx(np.log(2) / 2)


def test_interval_covers_the_hardest_laws(calibration):
    table = coverage_table(coverage_runs(calibration, DESIGN, [], range(60), seed=0))
    assert len(table) == 5
    assert (table["coverage"] >= 0.93 - 2 * np.sqrt(0.93 * 0.07 / 60)).all()
    assert (table["width"] < 0.4).all()


def test_passes_cure_the_plug_in_and_close_the_bounds(calibration):
    table = passes_table(
        pd.concat(passes_runs(calibration, 4000, n, range(10), 0) for n in (2, 40))
    )
    few, many = table.query("estimator == 'plug_in'").itertuples()
    assert few.bias == pytest.approx(np.log(2) / 2 - 1566.74 / 2000, abs=0.02)
    assert abs(many.bias) < 0.07
    assert many.sharp_width < few.sharp_width / 10
