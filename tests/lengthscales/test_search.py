"""The maximum and the posterior against brute force, on series that are not draws from the model.

The brute force lays one fine, even grid over every parameter, and shares no code with the search.
"""

import numpy as np
import pytest
from scipy.special import logsumexp

from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales import surfaces
from fitlimits.lengthscales.fitting import highest_maxima, scan
from fitlimits.lengthscales.posterior import posterior
from fitlimits.lengthscales.readings import Readings

SHARES = [0.025, 0.5, 0.975]


def awkward_series(x, rng):
    """Draw a smooth function, and add any of a trend, a season, a jump and outliers."""
    n, phase = len(x), 2 * np.pi * x / rng.uniform(3, 14)
    smooth = GaussianProcess(np.exp(rng.uniform(0, 3)), 1, 10 ** rng.uniform(-2, 0))
    parts = [
        (x / n) ** rng.choice([1, 2]) * 10 ** rng.uniform(0, 1.7),
        (np.sin(phase) + rng.uniform(0, 0.4) * np.sin(2 * phase)) * 10 ** rng.uniform(-0.5, 0.7),
        (x > rng.uniform(0, n)) * rng.normal(0, 4),
        (rng.random(n) < 0.04) * rng.normal(0, 6, n),
    ]
    y = smooth.sample(x, rng) * rng.choice([0.2, 1])
    y += (rng.random(4) < [0.6, 0.6, 0.3, 0.3]) @ np.array(parts)
    return (y - y.mean()) / y.std()


def on_the_grid(correlation, ratios, basis, y, errors, noise_sd):
    """Return the profile and the marginal log likelihood, each as ratios × series."""
    (n, terms), known = basis.shape, errors is not None
    noise = errors**2 + noise_sd**2 if known else np.ones(n)
    typical = np.median(errors) ** 2 + noise_sd**2 if known else 1
    values, vectors = np.linalg.eigh(correlation / np.sqrt(np.outer(noise, noise)))
    basis, y = (vectors.T @ (part / np.sqrt(noise)[:, None]) for part in (basis, y.T))
    spectrum = 1 + values.clip(0) * typical / ratios[:, None] ** 2
    weighted = basis.T / spectrum[:, None]
    gram, cross = weighted @ basis, weighted @ y
    quadratic = (1 / spectrum) @ y**2 - (cross * (np.linalg.inv(gram) @ cross)).sum(1)
    determinant = np.log(2 * np.pi * spectrum * noise).sum(1)[:, None]
    both = determinant + np.log(np.linalg.det(gram))[:, None]
    if known:
        return -(determinant + quadratic) / 2, -(both + quadratic) / 2
    profile = -(determinant + n * np.log(quadratic / n) + n) / 2
    return profile, -(both + (n - terms) * np.log(quadratic)) / 2


def basis_of(x, mean):
    return np.vander(x - x.mean(), 2 if mean == "linear" else 1, increasing=True)


def brute_force(x, y, kernel, mean, errors):
    """Return each row of y's highest log likelihood, and its quantiles of log lengthscale."""
    spacing, span = np.median(np.diff(x)), np.ptp(x)
    basis = basis_of(x, mean)
    cells, per_decade, noise_sds = 400, 40, [0]
    if errors is not None:
        typical, cells, per_decade = np.median(errors), 100, 16
        noise_sds = typical * np.sinh(np.arange(0.1, np.arcsinh(30 / typical), 0.2))
    edges, step = np.linspace(np.log(spacing / 2), np.log(30 * span), cells + 1, retstep=True)
    shorter = np.arange(edges[0] - step / 2, np.log(spacing / 10), -step)
    longer = np.arange(edges[-1] + step / 2, np.log(100 * span), step)
    ratios = 10 ** ((np.arange(-4 * per_decade, 2 * per_decade) + 0.5) / per_decade)
    top, marginal = np.full(len(y), -np.inf), []
    for log in (*edges[1:] - step / 2, *shorter, *longer):
        correlation = GaussianProcess(np.exp(log), 1, 0, 0, kernel).covariance(x, x)
        grid = np.array([on_the_grid(correlation, ratios, basis, y, errors, s) for s in noise_sds])
        top = np.maximum(top, grid[:, 0].max((0, 1)))
        mass = logsumexp(grid[:, 1, (ratios > 1e-3) & (ratios < 10)], axis=(0, 1))
        marginal.append(mass - max(log - np.log(span), 0))
    below = np.exp(marginal[:cells] - np.max(marginal[:cells], axis=0)).cumsum(0)
    return top, np.array([np.interp(SHARES, np.append(0, b / b[-1]), edges) for b in below.T])


def search_errors(x, y, kernel, mean, errors):
    """Return how far each maximum falls short, and each worst quantile's error in widths."""
    top, quantiles = brute_force(x, y, kernel, mean, errors)
    surface = surfaces.Surface(Readings(x[:, None], y, errors), kernel, basis_of(x, mean))
    found = scan(surface)
    fits, best = highest_maxima(surface, *found.starts())
    shortfall, ours = top - fits.value[best], posterior(found)[0].quantiles().T
    return shortfall, np.abs(ours - quantiles).max(1) / np.ptp(quantiles, axis=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "n", "even", "kernel", "mean", "known_errors", "as_long"),
    [
        (30, 8, False, "rbf", "constant", False, False),
        (30, 20, True, "rbf", "constant", False, False),
        (20, 40, False, "rbf", "linear", False, False),
        (60, 80, True, "rbf", "constant", False, False),
        (10, 30, True, "matern12", "constant", False, False),
        (10, 30, False, "matern32", "linear", False, False),
        (3, 50, True, "rbf", "linear", False, True),
        (1, 30, False, "matern52", "linear", False, True),
        (3, 20, False, "rbf", "constant", True, False),
        (1, 20, False, "matern12", "linear", True, True),
    ],
)
def test_awkward_series(count, n, even, kernel, mean, known_errors, as_long, monkeypatch):
    if as_long:  # take the solvers of long series, at a size that brute force can follow
        monkeypatch.setattr("fitlimits.gp.solvers.choice.SHORT", 0)
    rng = np.random.default_rng([count, n])
    x = np.arange(float(n)) if even else np.sort(rng.uniform(0, n, n))
    y = np.array([awkward_series(x, rng) for _ in range(count)])
    errors = np.exp(rng.normal(-2, 0.6, n)) if known_errors else None
    shortfall, error = search_errors(x, y, kernel, mean, errors)
    assert shortfall.max() < 0.01
    assert shortfall.min() > -0.3  # the grid is coarser than an ascent, but not by more
    assert error.max() < 0.02


def test_with_known_errors_the_profile_is_a_height_that_some_fit_reaches():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 30, 20))
    y, other = GaussianProcess(3, 1, 0.2).sample(x, rng), rng.uniform(0, 30, 20)
    inputs, errors = np.column_stack([x, other]), 0.1 + x / 300
    basis = np.column_stack([np.ones(20), inputs])
    surface = surfaces.Surface(Readings(inputs, y + other / 3, errors), "rbf", basis)
    nodes = np.log([[3.6, scale] for scale in np.geomspace(10, 300, 20)])
    slices = surface.slices(nodes)[..., 0]
    noise = slices[[surfaces.BEST_EXCESS, surfaces.BEST_RATIO]]
    reached = surface.at(np.vstack([nodes.T, noise]))[0, :, 0]
    np.testing.assert_allclose(slices[surfaces.PROFILE], reached, atol=0.15)
