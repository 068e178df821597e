import numpy as np
import pandas as pd
import pytest
from scipy.special import digamma

from fitlimits.oracle.beta import beta_deviance
from fitlimits.oracle.simulation import Design
from fitlimits.studies.coverage.simulation import coverage_runs, coverage_table
from fitlimits.studies.observers import calibrate_all
from fitlimits.studies.passes.entropy import grassberger, plug_in
from fitlimits.studies.passes.simulation import passes_runs, passes_table
from fitlimits.studies.power.observers import populations
from fitlimits.studies.power.simulation import power_runs, power_table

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


@pytest.mark.slow
def test_interval_covers_the_hardest_laws(calibration):
    table = coverage_table(coverage_runs(calibration, DESIGN, [], range(60), seed=0))
    assert len(table) == 5
    assert (table["coverage"] >= 0.93 - 2 * np.sqrt(0.93 * 0.07 / 60)).all()
    assert (table["width"] < 0.4).all()


@pytest.mark.slow
def test_passes_cure_the_plug_in_and_close_the_bounds(calibration):
    table = passes_table(
        pd.concat(passes_runs(calibration, 4000, n, range(10), 0) for n in (2, 40))
    )
    few, many = table.query("estimator == 'plug_in'").itertuples()
    assert few.bias == pytest.approx(np.log(2) / 2 - 1566.74 / 2000, abs=0.02)
    assert abs(many.bias) < 0.07
    assert many.sharp_width < few.sharp_width / 10


def test_power_studys_truths_match_closed_forms():
    case = populations(50)["skewed beta"]
    assert [case.truth(case.mu)[key] for key in ("variance_share", "gap", "share")] == [1, 0, 1]
    assert case.truth(case.imperfect)["variance_share"] == pytest.approx(1 - 0.4**2)
    gap = case.truth(np.full_like(case.mu, 0.5))["gap"]
    assert gap == pytest.approx(2 * np.log(2) - beta_deviance(0.4, 2), abs=1e-4)


@pytest.mark.slow
def test_power_study_is_the_same_in_chunks_and_parts_the_models():
    runs = power_runs(200, 8, range(2), 1)
    chunks = [power_runs(200, 8, chunk, 1) for chunk in (range(1), range(1, 2))]
    pd.testing.assert_frame_equal(pd.concat(chunks, ignore_index=True), runs)
    models = power_table(runs).groupby("model")
    rejected, compared = models["rejected"].mean(), models["difference_coverage"].mean()
    assert rejected["oracle"] < 0.25 and rejected["imperfect"] > 0.75
    assert np.isnan(compared["oracle"]) and compared["imperfect"] > 0.75
