"""What `ranks` finds. Each field is a key of the JSON."""

from dataclasses import dataclass

from fitlimits.analyses.results import GroupResult
from fitlimits.intervals import Interval


@dataclass
class RankedCurve:
    """Where people rank one curve. Each interval is 95%, over people and any datasets.

    Attributes:
        first_share: The share of rankings in which it comes first.
        mean_rank: Its mean rank, where 1 is best.
        ml_rank: Its mean rank by marginal likelihood.
        above_ml_share: The share of rankings that put it above the maximum-likelihood fit.
    """

    first_share: float
    first_share_interval: Interval | None
    mean_rank: float
    mean_rank_interval: Interval | None
    ml_rank: float
    above_ml_share: float | None = None
    above_ml_share_interval: Interval | None = None


@dataclass
class Rankings(GroupResult):
    """One group's curves, best first, and whether it prefers smoother or rougher fits."""

    participants: int | None = None
    rankings: int | None = None
    curves: dict[str, RankedCurve] | None = None
    preference: str | None = None
