"""Propose curved trends for the mean: polynomials, and in one x column some common shapes."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.polynomial.legendre import legvander

from fitlimits.lengthscales.means import residuals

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
DISTINCT_SHAPES = 150  # what all these count as in the prior, since neighbouring ones fit alike
MOST_POINTS = 1000  # that are looked at to choose among them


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


def shapes(x: np.ndarray, base: np.ndarray, y: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """Yield the one of the `SHAPES` in `x` (points,) that best fits `y` beside `base`.

    It comes as a column (points, 1) with its log prior probability, and only if it is promising.
    """
    unit, rows = (x - x.min()) / np.ptp(x), slice(None, None, len(x) // MOST_POINTS + 1)
    distances, basis = unit[rows, None] - CENTRES, np.linalg.qr(base[rows])[0]

    def explained(shape: Shape) -> np.ndarray:
        """Return the sum of squares that this shape explains at each of the `CENTRES`."""
        columns = shape(distances)
        columns -= basis @ (basis.T @ columns)
        return (y[rows] @ columns) ** 2 / (columns**2).sum(0).clip(1e-9)

    best = max(SHAPES, key=lambda shape: explained(shape).max())
    column = best(unit[:, None] - CENTRES[explained(best).argmax()])
    if explained_share(column, base, y) > LEAST_SHARE_OF_SHAPE:
        yield column, -np.log(DISTINCT_SHAPES)


def explained_share(columns: np.ndarray, base: np.ndarray, y: np.ndarray) -> float:
    """Return the share of what `base` leaves of the variance of `y` that `columns` explain."""
    return 1 - residuals(np.hstack([base, columns]), y).var() / residuals(base, y).var().clip(
        1e-300
    )
