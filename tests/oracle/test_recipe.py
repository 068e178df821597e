"""The paper's recipe, against a plain SciPy version that shares no code with it."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from fitlimits.oracle.recipe import recipe_estimates, recipe_posterior


def cost(a, b, rows):
    """−log p(a, b | T), for rows [C0, C1, ...]."""
    terms = (
        n * stats.betabinom.logpmf(k, len(row) - 1, a, b) for row in rows for k, n in enumerate(row)
    )
    return np.log(a * b) - sum(terms)


def plain_mode(rows):
    options = {"xatol": 1e-7, "fatol": 1e-9}
    return optimize.minimize(
        lambda p: cost(*p, rows),
        [1, 1],
        (),
        "Nelder-Mead",
        bounds=[(1e-6, 1e4)] * 2,
        options=options,
    ).x


def plain_recipe(rows):
    mode = plain_mode(rows)
    steps = np.diag(1e-3 * mode)
    hessian = [
        [
            sum(i * j * cost(*(mode + i * u + j * v), rows) for i in (-1, 1) for j in (-1, 1))
            / (4 * u.sum() * v.sum())
            for v in steps
        ]
        for u in steps
    ]
    variances, axes = np.linalg.eigh(np.linalg.inv(hessian))
    reach = optimize.brentq(lambda z: stats.norm.pdf(z) / stats.norm.pdf(0) - 1e-4, 0, 9)
    line = np.linspace(-reach, reach, 15)
    points = [mode + axes @ (np.sqrt(variances) * [u, v]) for u in line for v in line]
    a, b = np.transpose([point for point in points if min(point) > 0])
    weights = special.softmax(-cost(a, b, rows))
    # E[−μ log μ] is E[μ] times E[−log μ] under Beta(a + 1, b), and likewise for 1 − μ.
    entropy = sum(p / (a + b) * (special.psi(a + b + 1) - special.psi(p + 1)) for p in (a, b))
    return 2 * weights @ entropy


@pytest.mark.parametrize(
    "rows",
    [
        [[610, 590], [150, 100, 150]],
        [[540, 660], [100, 165, 135]],  # where the accurate integral is over the upper bound
        [[600, 600], [181, 38, 181]],
        [[9, 3, 4]],  # the fewest that have a mode, with much of the grid below 0
        [[5, 30, 5]],  # less consistent than chance
        [[0, 12, 40]],
        [[20, 25], [30, 9, 7, 11, 43]],
    ],
)
def test_the_estimate_is_that_of_plain_scipy(counts, rows):
    found = recipe_posterior(counts(*rows)).estimate().deviance
    assert found == pytest.approx(plain_recipe(rows), rel=1e-4)


def test_many_experiments_at_once_get_each_its_own_estimate():
    rows = [[[610, 590], [150, 100, 150]], [[3, 4], [20, 0, 20]], [[0, 0], [5, 30, 5]]]
    outcomes = np.array([1, 1, 2, 2, 2]), np.array([0, 1, 0, 1, 2])
    found = recipe_estimates(*outcomes, np.array([np.concatenate(own) for own in rows]))
    expected = [plain_recipe(rows[0]), np.nan, plain_recipe(rows[2])]
    assert list(found) == pytest.approx(expected, rel=1e-4, nan_ok=True)


@pytest.mark.parametrize(
    "rows", [[[20, 0, 20]], [[3, 2, 3]], [[600, 600], [199, 2, 199]], [[8, 1, 0, 1, 9]]]
)
def test_no_estimate_is_given_where_an_optimiser_runs_to_zero(counts, rows):
    assert plain_mode(rows).max() < 1e-4
    assert recipe_posterior(counts(*rows)) is None
