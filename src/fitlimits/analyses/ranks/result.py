"""What `ranks` finds. Each field is a key of the JSON."""

from dataclasses import dataclass

from fitlimits.analyses.results import GroupResult
from fitlimits.intervals import Interval


@dataclass
class RankedCurve:
    """Where people put one curve, and where marginal likelihood (ml) does."""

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
