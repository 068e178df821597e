"""The status `ok` means a local maximum, over the whole range that the config allows."""

from itertools import product

import numpy as np
import pytest

from fitlimits.gp import GaussianProcess, fit_prefixes, likelihood
from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.interface import Solver

# The config keeps noise_sd / signal_sd inside 1e-4 to 1e4, and by default ℓ inside 1e-5 to 1e5.
RATIOS = [1.1e-4, 1e-2, 0.2, 5, 100, 300, 1000, 9000]
LENGTHSCALES = [2e-5, 0.2, 0.5, 4, 100, 9e4]
KNOWN = [(), ("signal_sd",), ("noise_sd",), ("signal_sd", "noise_sd")]
SIZES, DATASETS = (6, 20), 6


def dense(kernel, logs, x, y):
    """Return log p(y), less a constant, at each row of log lengthscale, signal sd and noise sd."""
    lengthscale, signal_sd, noise_sd = np.exp(logs).T[..., None, None]
    correlation = KERNELS[kernel].correlation(((x[:, None] - x) / lengthscale) ** 2)
    factor = np.linalg.cholesky(signal_sd**2 * correlation + noise_sd**2 * np.eye(len(x)))
    z = np.linalg.solve(factor, y)
    return -(z**2).sum(1) / 2 - np.log(factor.diagonal(axis1=1, axis2=2)).sum(1)


def false_maxima(kernel, inputs, known, ratio, lengthscale):
    """Return the number of `ok` fits, and those of them that have a higher point nearby."""
    rng, shape = np.random.default_rng(0), (DATASETS, SIZES[-1])
    x = np.cumsum(np.ones(shape) if inputs == "even" else rng.exponential(size=shape), axis=1)
    truth = {"lengthscale": lengthscale, "signal_sd": 1, "noise_sd": ratio, "kernel": kernel}
    y = np.array([GaussianProcess(**truth).sample(row, rng) for row in x])
    fits = fit_prefixes(y, **truth, known=known, x=None if inputs == "even" else x)
    fits = fits[(fits["status"] == "ok") & fits["n"].isin(SIZES)]
    free = [[0] if name in known else [-1, 0, 1] for name in ("lengthscale", *KNOWN[-1])]
    steps = 0.05 * np.array([step for step in product(*free) if any(step)])
    false = []
    for fit in fits.itertuples():
        logs, data = np.array(fit[3:6]), (x[fit.dataset, : fit.n], y[fit.dataset, : fit.n])
        centre, *nearby = dense(kernel, np.vstack([logs, logs + steps]), *data)
        # A fit that is still at its start gets no allowance for rounding: on a plateau, all gains
        # are tiny.
        allowance = 0 if abs(logs[0] - np.log(lengthscale)) < 1e-6 else 1e-6
        if max(nearby) >= centre + allowance:
            false.append((ratio, lengthscale, fit.dataset, fit.n))
    return len(fits), false


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kernel", "inputs", "known"),
    [
        ("rbf", "even", KNOWN[0]),
        ("rbf", "even", KNOWN[2]),
        ("rbf", "random", KNOWN[1]),
        ("matern12", "even", KNOWN[3]),
        ("matern32", "random", KNOWN[0]),
        ("matern52", "even", KNOWN[1]),
    ],
)
def test_an_ok_fit_is_a_maximum(kernel, inputs, known):
    found = [false_maxima(kernel, inputs, known, *at) for at in product(RATIOS, LENGTHSCALES)]
    assert sum(count for count, _ in found) > 50
    assert [fit for _, false in found for fit in false] == []


@pytest.mark.parametrize("known", KNOWN)
@pytest.mark.parametrize("kernel", ["rbf", "matern12"])
def test_sparing_steep_fits_the_bounds_changes_no_fit(kernel, known, monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.exponential(size=30).cumsum().round(1)

    def fit(steep, y, truth):
        monkeypatch.setattr(likelihood, "STEEP", steep)
        return fit_prefixes(y, **truth, known=known, x=x)

    steep = likelihood.STEEP
    for ratio, lengthscale in product(RATIOS[:4], LENGTHSCALES[1:]):
        truth = {"lengthscale": lengthscale, "signal_sd": 1, "noise_sd": ratio, "kernel": kernel}
        y = GaussianProcess(**truth).sample(x, rng, DATASETS)
        spared, compared = fit(steep, y, truth), fit(np.inf, y, truth)
        assert list(spared["status"]) == list(compared["status"])
        np.testing.assert_allclose(spared["log_likelihood"], compared["log_likelihood"], atol=1e-6)


def test_a_clear_peak_is_not_compared_with_the_bounds(monkeypatch):
    rng, tried, terms = np.random.default_rng(0), [], Solver.terms

    def record(solver, dataset, n, lengthscales, ratio):
        tried.extend(lengthscales[0])
        return terms(solver, dataset, n, lengthscales, ratio)

    monkeypatch.setattr(Solver, "terms", record)
    truth, x = {"lengthscale": 4, "signal_sd": 1, "noise_sd": 0.2}, rng.uniform(0, 100, 100)
    fit_prefixes(GaussianProcess(**truth).sample(x, rng, DATASETS), **truth, x=x, sizes=[100])
    assert 0.1 < min(tried) < max(tried) < 100
