"""Propose curved trends for the mean: polynomials, and in one x column some common shapes."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np
from scipy.special import logsumexp

from fitlimits.lengthscales.means import Columns, explained_share
from fitlimits.lengthscales.trials import MOST_SEARCHED, TrialCovariances, explained_shares

MOST_DEGREE = 4  # of a polynomial in one x column
MOST_PAIRED = 6  # x columns whose products are tried; more would have too many
LEAST_SHARE = 0.2  # of the variance that is left, which a polynomial's last terms must explain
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
MOST_SHAPES, MOST_VALUES = 200, 30_000


def polynomials(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[Columns]:
    """Yield the terms above the first degree of each promising polynomial.

    `x` is (points, columns), `y` is (points,), and `base` is the basis of the mean so far, with a
    line. Several columns get the models of a response surface: squares, and then products too.
    """
    curved = [j for j, column in enumerate(x.T) if len(np.unique(column)) > 2]
    steps = [[(j,) * degree for j in curved] for degree in range(2, MOST_DEGREE + 1)]
    if x.shape[1] > 1:
        steps[1:] = [list(combinations(range(x.shape[1]), 2)) if x.shape[1] <= MOST_PAIRED else []]
    monomials = partial(_monomials, (x.min(0) + x.max(0)) / 2, np.ptp(x, axis=0) / 2)
    terms: list[tuple[int, ...]] = []
    for step in filter(None, steps):
        terms, last = terms + step, monomials(step, x)
        if explained_share(last, base, y) > LEAST_SHARE:
            yield partial(monomials, terms)
        base = np.hstack([base, last])


def _monomials(
    centre: np.ndarray, reach: np.ndarray, terms: list[tuple[int, ...]], x: np.ndarray
) -> np.ndarray:
    return np.column_stack(
        [((x[:, term] - centre[[*term]]) / reach[[*term]]).prod(1) for term in terms]
    )


def shapes(
    trials: TrialCovariances, base: np.ndarray, y: np.ndarray
) -> Iterator[tuple[Columns, float]]:
    """Yield the likeliest of the `SHAPES` beside the mean's basis `base`, if any is promising.

    It comes as one column, with a log prior. All shapes and centres are equally probable,
    and the one yielded stands for the others too, in proportion to their likelihoods.
    """
    x, rows = trials.x, slice(None, None, len(y) // MOST_SEARCHED + 1)
    distances = (x[rows] - x[0]) / trials.span - CENTRES
    tried = np.hstack([shape(distances) for shape in SHAPES])
    shares = explained_shares(np.column_stack([base[rows], y[rows], tried])[None], tried.shape[1])[
        0
    ]
    best = np.argsort(-shares)[: min(MOST_SHAPES, MOST_VALUES // len(y) + 1)]
    if shares[best[0]] > LEAST_SHARE_OF_SHAPE:
        shape = partial(_shape, x[0, 0], trials.span)
        whole = len(tried) == len(y)
        columns = tried[:, best] if whole else np.hstack([shape(each, x) for each in best])
        values = trials.gains(base, y, columns)
        log_prior = logsumexp(values - values.max()) - np.log(len(shares))
        yield partial(shape, best[values.argmax()]), log_prior


def _shape(origin: float, span: float, number: int, x: np.ndarray) -> np.ndarray:
    shape, centre = divmod(number, len(CENTRES))
    return SHAPES[shape]((x - origin) / span - CENTRES[centre])
