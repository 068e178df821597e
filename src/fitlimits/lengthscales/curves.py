"""Propose curved trends for the mean: polynomials, and in one x column some common shapes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import logsumexp

from fitlimits.lengthscales.means import Columns, explained_share, residuals
from fitlimits.lengthscales.trials import MOST_SEARCHED, TrialCovariances, explained_shares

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


def polynomials(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[Columns]:
    """Yield the terms above the first degree of each promising polynomial.

    `x` is (points, 1), `y` is (points,), and `base` is the basis of the mean so far, with a line.
    """
    for degree in range(2, MOST_DEGREE + 1):
        terms = partial(_powers, x.min(), np.ptp(x), degree)
        lower, last = np.hsplit(terms(x), [-1])
        if explained_share(last, np.hstack([base, lower]), y) > LEAST_SHARE:
            yield terms


def _powers(origin: float, span: float, degree: int, x: np.ndarray) -> np.ndarray:
    return legvander(2 * (x[:, 0] - origin) / span - 1, degree)[:, 2:]


def quadratic_surface(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[Columns]:
    """Do as `polynomials` for `x` (points, columns), with the second degree only."""
    pairs = np.array(np.triu_indices(x.shape[1]))
    products = partial(_products, x.mean(0), x.std(0))
    kept = pairs[:, residuals(base, products(pairs, x)).std(0) > 1e-6]  # two values have no square
    if explained_share(products(kept, x), base, y) > LEAST_SHARE_OF_SHAPE:
        yield partial(products, kept)


def _products(centre: np.ndarray, sd: np.ndarray, pairs: np.ndarray, x: np.ndarray) -> np.ndarray:
    return ((x - centre) / sd)[:, pairs].prod(1)


def shapes(
    trials: TrialCovariances, base: np.ndarray, y: np.ndarray
) -> Iterator[tuple[Columns, float]]:
    """Yield the likeliest of the `SHAPES` beside the mean's basis `base`, if any is promising.

    It comes as one column, with a log prior. All shapes and centres are equally probable,
    and the one yielded stands for the others too, in proportion to their likelihoods.
    """
    unit, rows = (
        (trials.x - trials.x[0]) / trials.span,
        slice(None, None, len(y) // MOST_SEARCHED + 1),
    )
    plain, distances = np.column_stack([base, y])[rows], unit[rows] - CENTRES
    tried = np.hstack([shape(distances) for shape in SHAPES])
    shares = explained_shares(np.hstack([plain, tried])[None], tried.shape[1])[0]
    best = np.argsort(-shares)[: min(MOST_SHAPES, MOST_ENTRIES // len(y) + 1)]
    if shares[best[0]] > LEAST_SHARE_OF_SHAPE:
        shape = partial(_shape, trials.x[0, 0], trials.span)
        whole = len(tried) == len(y)
        columns = tried[:, best] if whole else np.hstack([shape(each, trials.x) for each in best])
        values = trials.with_each(base, y, columns)
        log_prior = logsumexp(values - values.max()) - np.log(len(shares))
        yield partial(shape, best[values.argmax()]), log_prior


def _shape(origin: float, span: float, number: int, x: np.ndarray) -> np.ndarray:
    shape, centre = divmod(number, len(CENTRES))
    return SHAPES[shape]((x - origin) / span - CENTRES[centre])
