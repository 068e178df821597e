"""What `ceiling` finds. Each field is a key of the JSON."""

from dataclasses import dataclass, field
from typing import Any

from fitlimits.analyses.results import IF_SET, INLINE, LAST, GroupResult, Interval


@dataclass
class Deviances:
    """The oracle's deviance: the beta estimate, the paper's bounds and the sharp bounds."""

    beta: float | None = None
    beta_interval: Interval | None = None
    lower: float | None = None
    upper: float | None = None
    sharp_lower: float | None = None
    sharp_upper: float | None = None
    bounds_interval: Interval | None = None

    def times(self, trials: int) -> "Deviances":
        """Return the totals that these deviances a trial come to."""
        totals: dict[str, Any] = {
            name: part.times(trials) if isinstance(part, Interval) else part * trials
            for name, part in vars(self).items()
        }
        return Deviances(**totals)


@dataclass
class ModelScore:
    """A model's deviance, and the share of the way from chance to the oracle that it goes."""

    deviance: float | None = None
    deviance_per_trial: float | None = None
    share: float | None = None
    share_interval: Interval | None = None
    share_bounds_interval: Interval | None = None


@dataclass
class Ceiling(GroupResult):
    """One group's design, consistency, oracle and models."""

    trials: int | None = None
    missing: int | None = None
    stimuli_by_passes: dict[int, int] = field(default_factory=dict)
    positive: str | None = None
    positive_rate: float | None = None
    consistency: float | None = None
    consistency_interval: Interval | None = None
    model_consistency_bounds: Interval | None = None
    total: Deviances = field(default_factory=Deviances, metadata=INLINE)
    per_trial: Deviances | None = None
    models: dict[str, ModelScore] = field(default_factory=dict)
    caution: str | None = field(default=None, metadata=LAST | IF_SET)
