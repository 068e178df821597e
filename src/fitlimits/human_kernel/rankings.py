"""Statistics of ranked curves, with the participant as the independent unit.

`ranks` is rankings × curves, where 1 is best, and `people` numbers the participant of each ranking
from 0. People may give different numbers of rankings; each person counts once.
"""

from typing import NamedTuple

import numpy as np

from fitlimits.intervals import Interval, t_interval, wilson_interval


class Mean(NamedTuple):
    """A mean over people, with its 95% interval if there are two or more."""

    value: float
    interval: Interval | None


def by_person(values: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Return each person's mean of the values, of which there is one for each ranking."""
    return np.bincount(people, values) / np.bincount(people)


def mean_rank(ranks: np.ndarray, people: np.ndarray, curve: int) -> Mean:
    """Return the mean rank of the curve in column `curve`, with Student's interval."""
    means = by_person(ranks[:, curve], people)
    return Mean(means.mean(), t_interval(means, 1, ranks.shape[1]) if len(means) > 1 else None)


def share(holds: np.ndarray, people: np.ndarray) -> Mean:
    """Return the share of rankings for which the boolean `holds` is true, by Wilson's interval."""
    shares = by_person(holds, people)
    interval = wilson_interval(shares, np.ones(len(shares))) if len(shares) > 1 else None
    return Mean(shares.mean(), interval)


def preference(
    ranks: np.ndarray, people: np.ndarray, log_factors: np.ndarray
) -> tuple[str, dict[int, Mean]] | None:
    """Return whether people prefer smoother or rougher fits than the maximum-likelihood fit.

    Only the nearest fit on each side decides. An average over all fits would not do: most are
    rougher than the maximum, so even random rankings would seem to prefer rough fits.

    Args:
        ranks: Rankings × curves.
        people: The participant of each ranking.
        log_factors: For each curve, the log of its lengthscale over the maximum-likelihood one.

    Returns:
        "smoother", "rougher" or "unclear"; and, by column, how often each other curve is ranked
        above the maximum-likelihood fit. None unless `log_factors` has one 0 and both signs.
    """
    sides = log_factors > 0, log_factors < 0
    if (log_factors == 0).sum() != 1 or not all(side.any() for side in sides):
        return None
    maximum = np.flatnonzero(log_factors == 0)[0]
    others = [curve for curve in range(len(log_factors)) if curve != maximum]
    above = {curve: share(ranks[:, curve] < ranks[:, maximum], people) for curve in others}
    nearest = [above[int(np.where(side, abs(log_factors), np.inf).argmin())] for side in sides]
    smoother, rougher = (bool(mean.interval and mean.interval[0] > 0.5) for mean in nearest)
    return "unclear" if smoother == rougher else "smoother" if smoother else "rougher", above
