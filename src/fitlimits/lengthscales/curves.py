"""Propose curved trends for the mean: polynomials, and in one x column some common shapes."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import logsumexp

from fitlimits.gp.solvers.choice import SHORT
from fitlimits.lengthscales.means import explained_share, residuals
from fitlimits.lengthscales.trials import TrialCovariances, explained_shares

MOST_DEGREE = 4  # of a polynomial in one x column
LEAST_SHARE = 0.2  # of the variance that is left, which that polynomial's last term must explain
LEAST_SHARE_OF_SHAPE = 0.5  # the same for a term that has more freedom, and so fits more by chance

Shape = Callable[..., np.ndarray]  # of the distance from its centre; lengths are shares of the span
CENTRES, WIDTHS = np.linspace(0, 1, 41), np.geomspace(0.04, 0.4, 9)
SHAPES: list[Shape] = [
    np.abs,  # beside a line, a change of slope
    *(lambda d, width=width: np.tanh(d / width) for width in WIDTHS),  # logistic growth
    *(lambda d, width=width: np.exp(-((d / width) ** 2)) for width in WIDTHS),  # a hump
    # A cycle that is seen too few times for cycles.py.
    *(lambda d, count=count: np.cos(2 * np.pi * count * d) for count in np.linspace(1, 2.1, 12)),
]
# Limits on the shapes that go on from least squares to the trials, and on those times the points.
MOST_SHAPES, MOST_ENTRIES = 200, 30_000


def polynomials(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the terms above the first degree, (points, terms), of each promising polynomial.

    `x` and `y` are (points,), and `base` is the basis of the mean so far, with a line.
    """
    powers = legvander(2 * (x - x.min()) / np.ptp(x) - 1, MOST_DEGREE)[:, 2:]
    for count in range(1, MOST_DEGREE):
        lower = np.hstack([base, powers[:, : count - 1]])
        if explained_share(powers[:, count - 1 : count], lower, y) > LEAST_SHARE:
            yield powers[:, :count]


def quadratic_surface(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[np.ndarray]:
    """Do as `polynomials` for `x` (points, columns), with the second degree only."""
    unit = (x - x.mean(0)) / x.std(0)
    first, second = np.triu_indices(x.shape[1])
    products = unit[:, first] * unit[:, second]
    terms = products[:, residuals(base, products).std(0) > 1e-6]  # two values have no square
    if 3 * terms.shape[1] < len(y) and explained_share(terms, base, y) > LEAST_SHARE_OF_SHAPE:
        yield terms


def shapes(
    trials: TrialCovariances, base: np.ndarray, y: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """Yield the likeliest of the `SHAPES` beside the mean's basis `base`, if any is promising.

    It comes as a column (points, 1) with a log prior. All shapes and centres are equally probable,
    and the one yielded stands for the others too, in proportion to their likelihoods.
    """
    unit, rows = (trials.x - trials.x[0]) / trials.span, slice(None, None, len(y) // SHORT + 1)
    plain, distances = np.column_stack([base, y])[rows], unit[rows] - CENTRES
    tried = np.hstack([shape(distances) for shape in SHAPES])
    shares = explained_shares(np.hstack([plain, tried])[None], tried.shape[1])[0]
    best = np.argsort(-shares)[: min(MOST_SHAPES, MOST_ENTRIES // len(y) + 1)]
    if shares[best[0]] > LEAST_SHARE_OF_SHAPE:
        places = zip(*np.divmod(best, len(CENTRES)), strict=True)
        columns = np.hstack([SHAPES[shape](unit - CENTRES[centre]) for shape, centre in places])
        values = trials.with_each(base, y, columns)
        yield columns[:, [values.argmax()]], logsumexp(values - values.max()) - np.log(len(shares))
