"""The section `extensions.passes` of the config."""

from typing import Self

from pydantic import Field, model_validator

from fitlimits.settings import Passes, Runs, Section, Several, Whole


class Settings(Section):
    trials: Whole = Field(default=2000, ge=2, le=1_000_000)
    passes: Several[Passes] = [2, 3, 4, 6, 10, 20, 40]
    runs: Runs = 20

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.trials < max(self.passes):
            raise ValueError("extensions.passes.trials must be at least the largest of its passes")
        return self
