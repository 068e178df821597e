"""The tables behind the verdicts, against closed forms and brute force."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats
from scipy.special import entr

from fitlimits.oracle.counts import Counts
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.config import resolve
from fitlimits.studies.estimators.local_bias import local_bias_table
from fitlimits.studies.gp.diagnostics import mass_table
from fitlimits.studies.gp.large_sample import hundreds_table, large_sample_tables
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.gp.summary import summary_table
from fitlimits.studies.oracle.mu import EDGES, estimated_shares, mu_table, true_shares
from fitlimits.studies.oracle.simulation import long_run_table, runs_table
from fitlimits.studies.oracle.theory import calibration_table, prior_table
from fitlimits.studies.sweep import Sweep

SWEEP = Sweep(**sweep_of(resolve({})))


def bounds(consistency):
    """The paper's equations 3 and 4, for 2000 trials."""
    c = (1 + np.sqrt(2 * consistency - 1)) / 2
    return 8000 * (1 - consistency) * np.log(2), 4000 * (entr(c) + entr(1 - c))


def test_long_run_means_match_the_binomial_sum_within_honest_errors():
    agreeing = np.arange(200, 401)
    exact = stats.binom.pmf(agreeing, 400, 0.75) @ bounds(agreeing / 400)[1]
    measured = np.random.default_rng(0).binomial(400, 0.75, 100 * 50) / 400
    lower, upper = bounds(measured)
    runs = pd.DataFrame({"consistency": measured, "lower": lower, "upper": upper, "beta": upper})
    runs = runs.assign(model=np.repeat(range(100), 50), target_consistency=0.75, beta_exact=upper)
    table = long_run_table(runs[::50].assign(expected_deviance=0), runs)
    assert table["lower"].to_numpy() == pytest.approx(bounds(0.75)[0])
    errors = table["upper"] - exact
    assert errors.abs().max() < 1.5  # the plain mean's standard error is 15
    assert abs(errors.mean()) < 0.1
    assert (errors.abs() < 1.96 * table["upper_se"]).mean() > 0.85  # the residuals are skewed


@pytest.mark.parametrize(
    "observer", [Observer("cubic", 0, 0.8, 1.1, 0), Observer("probit", 0.2, 2, 3, 0.7)]
)
def test_true_shares_match_a_histogram_of_draws(observer):
    mu = observer.draw(400_000, np.random.default_rng(0))
    counts, _ = np.histogram(
        mu.clip(observer.lapse / 2 + 1e-9, 1 - observer.lapse / 2 - 1e-9), EDGES
    )
    assert true_shares(observer) == pytest.approx(counts / 400_000, abs=0.002)


def test_estimated_shares_recover_a_beta_distribution():
    stimuli = np.round(1e5 * stats.betabinom.pmf(range(5), 4, 2, 0.7)).astype(int)
    shares = estimated_shares(Counts(np.full(5, 4), np.arange(5), stimuli))
    true = np.diff(stats.beta.cdf(EDGES, 2, 0.7))
    assert shares["estimated"] == pytest.approx(true, abs=1e-3)
    assert (shares["estimated_low"] < true).all() and (true < shares["estimated_high"]).all()


def test_mu_is_estimated_from_the_first_run(monkeypatch):
    """Over fine bins, the entropy under the estimate of p(μ) is that run's beta estimate."""
    monkeypatch.setattr("fitlimits.studies.oracle.mu.EDGES", np.arange(201) / 200)
    design = Design(1200, 400, 2)
    calibration = calibration_table([{"link": "logistic", "accuracy": 0.75}], [0.65], design)
    table, runs = mu_table(calibration, design, 3), runs_table(calibration, design, range(5), 3)
    mu = (table["mu_low"] + table["mu_high"]) / 2
    deviance = 2 * 2000 * (entr(mu) + entr(1 - mu)) @ table["estimated"]
    assert list(np.isclose(runs["beta"], deviance, rtol=5e-4)) == [True] + [False] * 4


def test_the_prior_table_ends_at_the_entropy_of_the_arcsine_distribution():
    exact = 2 * (2 * np.log(2) - 1)
    last = prior_table().iloc[-1]
    assert last["maximum_likelihood"] == pytest.approx(exact)
    assert last["estimate"] == pytest.approx(exact, rel=1e-3)


def test_each_hundred_is_compared_with_its_own_thousand():
    curves = np.zeros((2500, 4))
    curves[1200:1300, 2], curves[:100, 1], curves[:50, 3] = -1, 9, np.nan  # n = 2 does not count
    dataset, n = np.divmod(np.arange(curves.size), 4)
    fits = pd.DataFrame({"dataset": dataset, "n": n + 1, "log_lengthscale": curves.ravel()})
    table = hundreds_table(fits).set_index("first_dataset")
    assert table["gap"].to_numpy() == pytest.approx([0] * 10 + [0.1, 0.1, 0.9] + [0.1] * 7)
    assert table.loc[1200, "n"] == 3
    assert list(hundreds_table(fits.query("dataset < 999"))) == ["first_dataset", "n", "gap"]
    assert hundreds_table(fits.query("dataset < 999")).empty


@pytest.mark.slow
def test_the_large_sample_continues_the_main_study():
    fits = SWEEP.fits(range(1100), range(1, 9))
    tables = large_sample_tables(SWEEP, 1100, [1, 2, 3, 4])
    pd.testing.assert_frame_equal(tables["large_sample"], summary_table([fits], [1100])[:4])
    means = summary_table([fits.query("3 <= n <= 4")], [100, 1000]).groupby("n")[
        "mean_log_lengthscale"
    ]
    assert tables["hundreds"]["gap"][0] == pytest.approx(means.diff().abs().max())


@pytest.mark.slow
def test_local_bias_agrees_with_the_main_study():
    table = local_bias_table(SWEEP, [20], 3000)[2:]
    main = summary_table([SWEEP.fits(range(3000), range(1, 11))], [3000])[2:]
    gaps = table["bias"] - (main["mean_log_lengthscale"] - np.log(4))
    assert (gaps.abs() < 3.5 * np.hypot(table["bias_se"], main["mean_se"])).all()
    stopped = local_bias_table(replace(SWEEP, lengthscale_bounds=(1e-5, 20)), [20], 3000)[2:]
    assert table["bias_up_to_20"].to_numpy() == pytest.approx(stopped["bias"], abs=0.02)


def test_mass_matches_quadrature_and_leaves_out_modes_past_the_range():
    sample, lags = SWEEP.draw(range(2), 5), np.subtract.outer(range(5), range(5))

    def likelihood(lengthscale):
        covariance = np.exp(-(lags**2) / (2 * lengthscale**2)) + 0.04 * np.eye(5)
        return stats.multivariate_normal(cov=covariance).pdf(sample.y[0])

    areas = [integrate.quad(likelihood, 0, end, epsabs=0, epsrel=1e-4)[0] for end in (6, 10, 20)]
    table = mass_table(sample, SWEEP.process("rbf"), np.array([6, 30]))
    assert list(table["datasets"]) == [1, 1, 2]
    assert table["mass_left"][:2].to_numpy() == pytest.approx(areas[0] / np.array(areas[1:]), 1e-3)
