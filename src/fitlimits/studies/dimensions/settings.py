"""The section `extensions.dimensions` of the config."""

from typing import Annotated

from pydantic import Field

from fitlimits.settings import Runs, Section, Several, Size, Whole


class Settings(Section):
    dimensions: Several[Annotated[Whole, Field(ge=1, le=16)]] = [1, 2, 4, 8]
    sizes: Several[Size] = [5, 10, 20, 40]
    datasets: Runs = 1000
