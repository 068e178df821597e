"""The section `extensions.power` of the config."""

from typing import Annotated

from pydantic import Field

from fitlimits.settings import Passes, Runs, Section, Several, Whole

Stimuli = Annotated[Whole, Field(ge=5, le=100_000)]


class Settings(Section):
    designs: Several[tuple[Stimuli, Passes]] = [(50, 4), (200, 8), (1000, 2)]
    runs: Runs = 100
