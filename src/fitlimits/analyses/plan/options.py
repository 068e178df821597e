"""The options of `plan`."""

from dataclasses import dataclass
from typing import Annotated

from fitlimits.analyses.options import CommandOptions, Option, Progress
from fitlimits.errors import InputError

MIN_STIMULI, MAX_TRIALS = 10, 5_000_000


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Show how wide the interval will be for each split of the trials into stimuli and passes."""

    reads_files = False

    trials: Annotated[int, Option("The budget: trials of one observer.")]
    consistency: Annotated[float, Option("How often two passes should agree.")]
    progress: Progress = False
    share: Annotated[
        float | None,
        Option(
            "Also give the power to notice a model with this variance share, such as 0.85.", "S"
        ),
    ] = None

    def __post_init__(self) -> None:
        if not 2 * MIN_STIMULI <= self.trials <= MAX_TRIALS or self.trials % 1:
            raise InputError(
                f"--trials must be a whole number from {2 * MIN_STIMULI} to {MAX_TRIALS:,}."
            )
        if not 0.5 < self.consistency < 1:
            raise InputError("--consistency must be above 0.5, which is guessing, and below 1.")
        if self.share is not None and not 0 <= self.share <= 1:
            raise InputError("--share must be from 0 to 1: 85% is 0.85.")
