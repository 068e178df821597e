"""What `plan` finds. Each field is a key of the JSON."""

from dataclasses import dataclass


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
