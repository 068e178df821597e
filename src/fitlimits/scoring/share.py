"""A model's share of the explainable deviance: (chance − model) / (chance − oracle)."""

from collections.abc import Sequence

from fitlimits.intervals import Interval
from fitlimits.scoring.means import Mean, ratio_interval


def share_interval(
    chance: float, deviance: Mean, bounds: Sequence[Mean], margin: float
) -> Interval | None:
    """Return a 95% interval for the share, or None if the oracle may be no better than chance.

    It spans Fieller's intervals at a lower and an upper bound on the oracle, so it holds for any
    distribution of μ. Lucky responses lower the oracle's deviance and a good model's together, and
    that cancels because the means are paired by stimulus.

    Args:
        chance: The deviance of guessing, on one trial like the others.
        deviance: The model's.
        bounds: Those of the oracle's, from `polynomial_bounds`.
        margin: That of `variance.explainable_margin`.
    """
    ends: list[float] = []
    for oracle in bounds:
        if not (interval := ratio_interval(deviance - oracle, chance - oracle, margin=margin)):
            return None
        ends += interval
    return Interval(1 - max(ends), 1 - min(ends))
