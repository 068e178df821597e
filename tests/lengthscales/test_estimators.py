import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

from fitlimits import lengthscale
from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.assessment import assess
from fitlimits.lengthscales.fitting import scan
from fitlimits.lengthscales.posterior import posterior
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.surfaces import Surface
from fitlimits.studies.estimators.simulation import Guess, estimators_table, held_out_score
from fitlimits.studies.sweep import Sweep

KNOWN = {"kernel": "rbf", "trend": "none", "period": "none"}


def weighted_draws(x, y, rng, draws=100_000):
    """Weigh draws from the prior by the likelihood, with mean and variance in closed form."""
    spacing = np.array([np.median(np.diff(np.unique(column))) for column in x.T])
    span, n = np.ptp(x, axis=0), len(y)
    longest, least_ratio = (30 * span, 1e-3) if len(span) == 1 else (1000 * span, 2e-6)
    scales = np.exp(rng.uniform(np.log(spacing / 2), np.log(longest), (draws, len(span))))
    ratios = np.exp(rng.uniform(np.log(least_ratio), np.log(10), draws))
    r2 = np.tensordot(scales**-2, ((x[:, None] - x) ** 2).T, 1)
    matrices = np.exp(-r2 / 2) + ratios[:, None, None] ** 2 * np.eye(n)
    sides = np.column_stack([y, np.ones(n)])
    gram = sides.T @ np.linalg.solve(matrices, sides)
    residual = np.linalg.det(gram) / gram[:, 1, 1]
    weights = (np.linalg.det(matrices) * gram[:, 1, 1] * residual ** (n - 1)) ** -0.5
    several = np.exp(Ranges.of(x).log_prior(np.log(scales)))  # which test_designs.py checks
    weights *= np.minimum(1, span / scales[:, 0]) if len(span) == 1 else several
    return scales, weights / weights.sum()


@pytest.mark.slow
@pytest.mark.parametrize(("columns", "errors"), [(1, 0.5), (2, 3)])
def test_posterior_matches_an_independent_sampler(columns, errors):
    """The tolerance is so many standard errors of a share among 400 independent draws."""
    rng = np.random.default_rng(columns)
    x = rng.uniform(0, 10, (9, columns))
    y = GaussianProcess(3, 1, 0.2).sample(x, rng)
    estimate = assess(Readings(x, y), rng, **KNOWN)
    ours = np.insert(estimate.interval, 1, estimate.recommended.process.lengthscale, axis=1)
    (scales, weights), levels = weighted_draws(x, y, rng), np.array([0.025, 0.5, 0.975])
    shares = np.tensordot(weights, scales[..., None] < ours, 1)
    assert (np.abs(shares - levels) < errors * np.sqrt(levels * (1 - levels) / 400)).all()


@pytest.mark.slow
@pytest.mark.parametrize("n", [5, 50])
def test_a_series_gets_the_same_answer_alone_and_among_others(n):
    x = np.arange(float(n))[:, None]
    y = GaussianProcess(2, 1, 0.2).sample(x, np.random.default_rng(0), 3)
    together = scan(Surface(Readings(x, y)))
    fits = [
        (found.recommended, found.maximum)
        for found in (assess(Readings(x, row), np.random.default_rng(0), **KNOWN) for row in y)
    ]
    command = np.log([[fit.process.lengthscale[0] for fit in pair] for pair in fits])
    np.testing.assert_allclose(command[:, 0], posterior(together)[0].quantiles()[1], atol=0.002)
    np.testing.assert_allclose(command[:, 1], together.maximum()[0], atol=0.03)


@pytest.mark.slow
def test_the_study_reports_what_the_command_finds():
    sweep, x = Sweep(0, 2, 1, 0.2, (1e-5, 1e5), stream=("estimators", 2)), np.arange(7)
    study = estimators_table(sweep, [7], [20], 12).set_index("estimator")
    draws = sweep.draw(range(12), 7).y
    tables = [pd.DataFrame({"x": x, "y": y[:7]}) for y in draws]
    found = pd.concat(lengthscale(table, x="x", y="y", **KNOWN).to_frame() for table in tables)
    for name, key in ("recommended", "lengthscale"), ("global_ml_free_mean", "ml_lengthscale"):
        errors = np.log(found[key].astype(float) / 2)
        expected = [errors.mean(), np.sqrt((errors**2).mean())]
        assert list(study.loc[name, ["bias", "rmse"]]) == pytest.approx(expected, abs=0.003)
    width = np.log(found["interval.high"] / found["interval.low"]).mean()
    assert study.loc["recommended", "interval_width"] == pytest.approx(width, abs=0.003)


@pytest.mark.parametrize(
    ("n", "scale", "ratio", "free_mean"),
    [(6, 2, 0.5, False), (6, 2, 0.5, True), (50, 6, 1e-4, True), (50, 1e5, 1e-4, False)],
)
def test_held_out_score_is_the_crps_of_the_dense_forecast(n, scale, ratio, free_mean):
    x, unit = np.arange(n + 3.0), GaussianProcess(scale, 1, ratio)
    data = unit.sample(x, np.random.default_rng(0))
    white, ones = np.linalg.solve(unit.factor(x[:n]), np.column_stack([data[:n], np.ones(n)])).T
    level = free_mean * (white @ ones) / (ones @ ones)
    mean, covariance = unit.predict(x[:n], data[:n] - level, x[n:])
    sd = np.sqrt(((white - level * ones) ** 2).mean() * (np.diag(covariance) + ratio**2))
    z = np.linspace(-20, 20, 400_001)[:, None]
    gaps = norm.cdf(z) - (level + mean + sd * z > data[n:])
    score = held_out_score(
        data[None], Guess(None, np.log([scale]), None, np.log([ratio])), free_mean
    )
    assert score[0] == pytest.approx(40 * (sd * gaps**2).mean(), rel=1e-3)


@pytest.mark.slow
def test_recommended_errs_less_than_maximum_likelihood_on_five_points():
    tables = [
        estimators_table(Sweep(0, scale, 1, 0.2, (1e-5, 1e5)), [5], [20], 200).set_index(
            "estimator"
        )
        for scale in (1, 2, 4, 8)
    ]
    rmse = sum(table["rmse"] for table in tables)
    assert rmse["recommended"] < rmse["global_ml_free_mean"]
    assert min(table.loc["recommended", "coverage"] for table in tables) >= 0.9
