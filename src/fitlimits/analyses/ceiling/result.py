"""What `ceiling` finds. Each field is a key of the JSON."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from fitlimits.analyses.results import IF_SET, INLINE, LAST, GroupResult, Record
from fitlimits.intervals import Interval

BASELINES = ("chance", "constant_rate")
LEVEL = 0.05  # a p under this counts as a finding, in sentences, warnings and counts


@dataclass
class Deviances:
    """The oracle's deviance: the best number, the paper's estimate and bounds, sharp bounds."""

    estimate: float | None = None
    beta: float | None = None
    beta_interval: Interval | None = None
    lower: float | None = None
    upper: float | None = None
    sharp_lower: float | None = None
    sharp_upper: float | None = None
    bounds_interval: Interval | None = None

    def times(self, trials: float) -> "Deviances":
        """Return the totals that these deviances a trial come to."""
        totals: dict[str, Any] = {
            name: part.times(trials) if isinstance(part, Interval) else part * trials
            for name, part in vars(self).items()
            if part is not None
        }
        return Deviances(**totals)


@dataclass
class ModelScore:
    """A model's deviance, its shares of what can be explained, and its gap to the oracle.

    `share_bounds_interval` is a second name of `share_interval`. `note` says why a figure is None.
    """

    deviance: float | None = None
    deviance_per_trial: float | None = None
    share: float | None = None
    share_interval: Interval | None = None
    share_bounds_interval: Interval | None = None
    variance_share: float | None = None
    variance_share_interval: Interval | None = None
    gap_interval: Interval | None = None
    gap_p: float | None = None
    beats_oracle: bool | None = None
    note: str | None = field(default=None, metadata=IF_SET)


@dataclass
class Comparison:
    """The total deviance of model `a` less that of `b`, on the same trials.

    `p_adjusted` is `p` under Holm's correction over the pairs of models.
    """

    a: str
    b: str
    difference: float | None = None
    interval: Interval | None = None
    p: float | None = None
    p_adjusted: float | None = None


@dataclass
class Checks:
    """Tests that the passes are independent of the time, and of the response before."""

    pass_shift_p: float | None
    history_p: float | None
    corrected: bool


@dataclass
class Ceiling(GroupResult):
    """One group's design, consistency, oracle and models.

    `notes` says, by a figure's key, why it is None or not to be trusted.
    """

    trials: int | None = None
    missing: int | None = None
    unused: int | None = None
    stimuli_by_passes: dict[int, int] = field(default_factory=dict)
    positive: str | None = None
    positive_rate: float | None = None
    consistency: float | None = None
    consistency_interval: Interval | None = None
    model_consistency_bounds: Interval | None = None
    internal_noise: float | None = None
    internal_noise_interval: Interval | None = None
    total: Deviances = field(default_factory=Deviances, metadata=INLINE)
    per_trial: Deviances | None = None
    models: dict[str, ModelScore] = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)
    options: int = 2
    fixed_stimuli: bool = False
    checks: Checks | None = field(default=None, metadata=IF_SET)
    notes: dict[str, str] = field(default_factory=dict)
    caution: str | None = field(default=None, metadata=LAST | IF_SET)


@dataclass
class PooledScore(ModelScore):
    """A model's score over the `groups` that have one, and how many reject it as the oracle."""

    groups: int = 0
    groups_rejected: int = 0


@dataclass
class PooledComparison(Comparison):
    """A comparison over `groups`, and in how many of them each model was clearly the better."""

    groups: int = 0
    a_better: int = 0
    b_better: int = 0


@dataclass
class Summary:
    """The result over all usable groups, of so many `observers`. Deviances are sums over them."""

    groups: int
    observers: int
    trials: int
    fixed_stimuli: bool
    consistency: float
    consistency_interval: Interval
    internal_noise: float | None = None
    internal_noise_interval: Interval | None = None
    total: Deviances = field(default_factory=Deviances, metadata=INLINE)
    per_trial: Deviances | None = None
    models: dict[str, PooledScore] = field(default_factory=dict)
    comparisons: list[PooledComparison] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    status: str = "ok"


def in_order(records: list[Record]) -> list[Record]:
    """Sort groups for a reader: as numbers in a column of numbers, and else as they first came."""
    groups = pd.DataFrame([record["group"] for record in records], range(len(records)))
    for name, column in groups.items():
        values = pd.to_numeric(column, errors="coerce")
        groups[name] = values if values.notna().all() else pd.factorize(column)[0]
    return [records[place] for place in groups.sort_values(list(groups), kind="stable").index]
