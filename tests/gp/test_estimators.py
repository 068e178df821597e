import numpy as np
import pytest
from scipy.stats import norm

from fitlimits.gp import GaussianProcess
from fitlimits.gp.assessment import assess
from fitlimits.gp.fitting import scan
from fitlimits.gp.posterior import posterior
from fitlimits.gp.surfaces import Surface
from fitlimits.studies.estimators.simulation import Guess, estimators_table, held_out_score


def sampled_quantiles(x, y, rng, draws=200_000):
    """Weigh draws from the prior by the likelihood, with mean and variance in closed form."""
    spacing = np.array([np.median(np.diff(np.unique(column))) for column in x.T])
    span, n = np.ptp(x, axis=0), len(y)
    scales = np.exp(rng.uniform(np.log(spacing / 2), np.log(30 * span), (draws, len(span))))
    ratios = 10 ** rng.uniform(-3, 1, draws)
    r2 = np.tensordot(scales**-2, ((x[:, None] - x) ** 2).T, 1)
    matrices = np.exp(-r2 / 2) + ratios[:, None, None] ** 2 * np.eye(n)
    sides = np.column_stack([y, np.ones(n)])
    gram = sides.T @ np.linalg.solve(matrices, sides)
    residual = np.linalg.det(gram) / gram[:, 1, 1]
    weights = (np.linalg.det(matrices) * gram[:, 1, 1] * residual ** (n - 1)) ** -0.5
    weights *= np.minimum(1, span / scales).prod(1)
    shares = [0.025, 0.5, 0.975]
    return np.array(
        [np.quantile(s, shares, weights=weights, method="inverted_cdf") for s in scales.T]
    )


@pytest.mark.parametrize(("columns", "tolerance"), [(1, 0.04), (2, 0.25)])
def test_posterior_matches_an_independent_sampler(columns, tolerance):
    rng = np.random.default_rng(columns)
    x = rng.uniform(0, 10, (9, columns))
    y = GaussianProcess(3, 1, 0.2).sample(x, rng)
    estimate = assess(x, y)
    ours = np.insert(estimate.interval, 1, estimate.recommended.process.lengthscale, axis=1)
    np.testing.assert_allclose(np.log(ours), np.log(sampled_quantiles(x, y, rng)), atol=tolerance)


@pytest.mark.parametrize("n", [5, 50])
def test_a_series_gets_the_same_answer_alone_and_among_others(n):
    x = np.arange(float(n))[:, None]
    y = GaussianProcess(2, 1, 0.2).sample(x, np.random.default_rng(0), 6)
    together = scan(Surface(x, y))
    fits = [(found.recommended, found.maximum) for found in (assess(x, row) for row in y)]
    command = np.log([[fit.process.lengthscale[0] for fit in pair] for pair in fits])
    np.testing.assert_allclose(command[:, 0], posterior(together).quantiles()[1], atol=0.002)
    np.testing.assert_allclose(command[:, 1], together.maximum()[0], atol=0.03)


def test_held_out_score_is_the_crps_of_the_dense_forecast():
    x, data = np.arange(9.0), np.random.default_rng(0).normal(size=(1, 9))
    y, unit = data[0, :6], GaussianProcess(2, 1, 0.5)
    variance = (np.linalg.solve(unit.factor(x[:6]), y) ** 2).mean()
    mean, covariance = unit.predict(x[:6], y, x[6:])
    grid = np.linspace(-30, 30, 600_001)[:, None]
    gaps = norm.cdf(grid, mean, np.sqrt(variance * (np.diag(covariance) + 0.25))) - (
        grid > data[0, 6:]
    )
    guess = Guess(None, np.log([2]), None, np.log([0.5]))
    assert held_out_score(data, guess, False)[0] == pytest.approx(60 * (gaps**2).mean(), abs=1e-3)


def test_recommended_halves_the_error_on_five_points():
    tables = [
        estimators_table(
            {"lengthscale": scale, "signal_sd": 1, "noise_sd": 0.2}, (1e-5, 1e5), [5], [20], 200, 0
        ).set_index("estimator")
        for scale in (1, 2, 4, 8)
    ]
    rmse = sum(table["rmse"] for table in tables)
    assert rmse["recommended"] < rmse["global_ml_free_mean"] / 2
    assert min(table.loc["recommended", "coverage"] for table in tables) >= 0.9
