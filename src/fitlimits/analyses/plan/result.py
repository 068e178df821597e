"""What `plan` finds. Each field is a key of the JSON."""

from dataclasses import dataclass, field

from fitlimits.analyses.results import IF_SET


@dataclass
class PlannedDesign:
    """One split of the trials, and the mean widths of `ceiling`'s intervals in total deviance."""

    trials: int
    passes: int
    repeated_stimuli: int
    single_trials: int
    width: float
    width_se: float
    width_per_trial: float
    sharp_width: float
    beta_width: float
    power: float | None = field(default=None, metadata=IF_SET)
