"""95% intervals for a mean over independent units, such as stimuli or participants."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

Z95 = float(ndtri(0.975))


class Interval(NamedTuple):
    """Two ends: a list in JSON, and the columns `.low` and `.high` in a table."""

    low: float
    high: float

    def times(self, factor: float) -> "Interval":
        """Return the interval in other units."""
        return Interval(self.low * factor, self.high * factor)


def wilson_interval(shares: np.ndarray, units: np.ndarray) -> Interval:
    """Return Wilson's interval for the mean share, where `units[i]` units have `shares[i]`.

    A unit whose share averages several trials is worth more than one trial. The effective number
    is the one that gives the observed variance, after adding one unit of the largest possible
    variance so that a few units that happen to be alike do not count as certainty.
    """
    mean, n = float(np.average(shares, weights=units)), float(units.sum())
    largest = mean * (1 - mean)
    if largest > 0:
        n *= largest * (n + 1) / (units @ (shares - mean) ** 2 + largest)
    centre = (mean + Z95**2 / (2 * n)) / (1 + Z95**2 / n)
    half = Z95 * np.sqrt(largest / n + (Z95 / (2 * n)) ** 2) / (1 + Z95**2 / n)
    return Interval(float(np.clip(centre - half, 0, mean)), float(np.clip(centre + half, mean, 1)))


def t_interval(values: np.ndarray) -> Interval:
    """Return Student's interval for the mean of two or more values."""
    half = stdtrit(len(values) - 1, 0.975) * values.std(ddof=1) / np.sqrt(len(values))
    return Interval(values.mean() - half, values.mean() + half)
