"""The options of `plan`."""

from typing import Annotated, Self

from pydantic import model_validator

from fitlimits.analyses.options import CommandOptions, Option
from fitlimits.errors import InputError

MIN_STIMULI, MAX_TRIALS = 10, 5_000_000


class Options(CommandOptions):
    """Show how wide the interval will be for each split of the trials into stimuli and passes."""

    reads_files = False

    trials: Annotated[int, Option("The budget: trials of one observer.")]
    consistency: Annotated[float, Option("How often two passes should agree.")]
    share: Annotated[
        float | None,
        Option(
            "Also give the power to notice a model with this variance share, such as 0.85.", "S"
        ),
    ] = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not 2 * MIN_STIMULI <= self.trials <= MAX_TRIALS:
            raise InputError(
                f"--trials must be a whole number from {2 * MIN_STIMULI} to {MAX_TRIALS:,}."
            )
        if not 0.5 < self.consistency < 1:
            raise InputError("--consistency must be above 0.5, which is guessing, and below 1.")
        if self.share is not None and not 0 <= self.share <= 1:
            raise InputError("--share must be from 0 to 1: 85% is 0.85.")
        return self
