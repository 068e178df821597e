"""Statistics of ranked curves, for new people and, unless those are fixed, new datasets.

`ranks` is rankings × curves, where 1 is best. People may give different numbers of rankings; each
person counts once. A dataset on which one curve looks best does so for everyone, so an interval
over people is widened by the covariance between different people's rankings of the same dataset.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit, stdtrit

from fitlimits.intervals import Interval, t_interval, wilson_interval


class Mean(NamedTuple):
    """A mean over people, with its 95% interval if there are two or more."""

    value: float
    interval: Interval | None


class Design(NamedTuple):
    """The number, from 0, of each ranking's person, and of its dataset unless those are fixed."""

    people: np.ndarray
    datasets: np.ndarray | None

    def by_person(self, values: np.ndarray) -> np.ndarray:
        """Return each person's mean of the values, of which there is one for each ranking."""
        return np.bincount(self.people, values) / np.bincount(self.people)

    def variances(self, values: np.ndarray) -> np.ndarray:
        """Return the variance of the mean by the datasets' mean square, and by the residual one."""
        if self.datasets is None or not self.people.any():
            return np.zeros(2)
        means, datasets = self.by_person(values), self.datasets.max() + 1
        own, mean, people = np.bincount(self.people)[self.people], means.mean(), len(means)
        # Each value less its person's mean, or everyone's if it is that person's only one.
        centred_on = np.where(own > 1, own, datasets)
        errors = (values - np.where(own > 1, means[self.people], mean)) / (own * people)
        errors *= np.sqrt(centred_on / (centred_on - 1))
        between = (np.bincount(self.datasets, errors) ** 2).sum()
        return np.array([between, (people * errors @ errors - between) / (people - 1)])

    def datasets_half_width(self, values: np.ndarray) -> float:
        """Return the half-width that the datasets add to an interval over people.

        That interval holds the residual variance already, so it is taken off at the people's t.
        Datasets that agree by chance then still count as few.
        """
        if self.datasets is None:
            return 0.0
        between, residual = self.variances(values)
        of_datasets, of_people = stdtrit([self.datasets.max(), self.people.max()], 0.975)
        return np.sqrt(max(of_datasets**2 * between - of_people**2 * residual, 0))


def mean_rank(ranks: np.ndarray, design: Design, curve: int) -> Mean:
    """Return the mean rank of the curve in column `curve`, with Student's interval."""
    means = design.by_person(ranks[:, curve])
    if len(means) < 2:
        return Mean(means.mean(), None)
    half = design.datasets_half_width(ranks[:, curve])
    return _combined(means.mean(), t_interval(means), half, Interval(1, ranks.shape[1]))


def first_places(ranks: np.ndarray, design: Design) -> list[Mean]:
    """Return the share of rankings that each curve tops.

    A curve that tops none of a few datasets shows no variance between them, though it may top the
    next. So all the curves together say how many independent rankings the datasets are worth.
    """
    firsts = (ranks == 1).T
    means = np.array([design.by_person(own).mean() for own in firsts])
    shared = sum(max(np.subtract(*design.variances(own)), 0) for own in firsts)
    worth = means @ (1 - means) / shared if shared else np.inf
    return [share(own, design, worth) for own in firsts]


def share(holds: np.ndarray, design: Design, worth: float = np.inf) -> Mean:
    """Return the share of rankings for which the boolean `holds` is true, by Wilson's interval.

    The datasets' part is symmetric in log odds, since a rare outcome's variance is underestimated.
    It is no less than Wilson's interval would be for as many rankings as the datasets are `worth`.
    """
    shares = design.by_person(holds)
    mean = shares.mean()
    if len(shares) < 2:
        return Mean(mean, None)
    half = design.datasets_half_width(holds) / max(mean * (1 - mean), 1e-12)
    halves = abs(expit(logit(mean) + np.array([-half, half])) - mean)
    if worth < np.inf:
        least = wilson_interval(np.array([0, 1]), worth * np.array([1 - mean, mean]))
        halves = np.maximum(halves, abs(np.subtract(least, mean)))
    return _combined(mean, wilson_interval(shares, np.ones(len(shares))), halves, Interval(0, 1))


def _combined(
    mean: float, over_people: Interval, further: float | np.ndarray, limits: Interval
) -> Mean:
    """Add the `further` half-widths to each side in quadrature, and stay within the `limits`."""
    below, above = np.hypot(np.subtract(over_people, mean), further)
    return Mean(mean, Interval(*np.clip([mean - below, mean + above], *limits)))


def preference(
    ranks: np.ndarray, design: Design, log_factors: np.ndarray
) -> tuple[str, dict[int, Mean]] | None:
    """Return whether people prefer smoother or rougher fits than the maximum-likelihood fit.

    Only the nearest fit on each side decides. An average over all fits would not do: most are
    rougher than the maximum, so even random rankings would seem to prefer rough fits.

    Args:
        ranks: Rankings × curves.
        design: The person and the dataset of each ranking.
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
    above = {curve: share(ranks[:, curve] < ranks[:, maximum], design) for curve in others}
    nearest = [above[int(np.where(side, abs(log_factors), np.inf).argmin())] for side in sides]
    smoother, rougher = (bool(mean.interval and mean.interval[0] > 0.5) for mean in nearest)
    return "unclear" if smoother == rougher else "smoother" if smoother else "rougher", above
