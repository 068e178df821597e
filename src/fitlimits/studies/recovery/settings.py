"""The section `extensions.recovery` of the config, and the grid that it describes."""

from typing import Annotated, Any

from pydantic import Field

from fitlimits.settings import Runs, Section, Several, Whole
from fitlimits.studies.cell import Cell


class Settings(Section):
    people: Several[Annotated[Whole, Field(ge=1, le=10_000)]] = [1, 10, 60, 100]
    runs: Runs = 25


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell for each family and number of people."""
    own = config["extensions"]["recovery"]
    shared = {"runs": own["runs"], "seed": config["seed"]}
    return [
        Cell("recovery", shared | {"name": family, "people": people}, 0.1 * own["runs"])
        for family in ("rbf", "rational_quadratic", "spectral_mixture")
        for people in sorted(own["people"])
    ]
