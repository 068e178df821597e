"""The section `extensions.recovery` of the config."""

from typing import Annotated

from pydantic import Field

from fitlimits.settings import Runs, Section, Several, Whole


class Settings(Section):
    people: Several[Annotated[Whole, Field(ge=1, le=10_000)]] = [1, 10, 60, 100]
    runs: Runs = 25
