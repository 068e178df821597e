"""The section `extensions.power` of the config, and the grid that it describes."""

from typing import Annotated, Any

from pydantic import Field

from fitlimits.settings import Passes, Runs, Section, Several, Whole
from fitlimits.studies.cell import Cell

Stimuli = Annotated[Whole, Field(ge=5, le=100_000)]


class Settings(Section):
    designs: Several[tuple[Stimuli, Passes]] = [(50, 4), (200, 8), (1000, 2)]
    runs: Runs = 100


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell for each design."""
    own = config["extensions"]["power"]
    return [
        Cell(
            "power",
            {"stimuli": stimuli, "passes": passes, "seed": config["seed"]},
            own["runs"] * (0.1 + 2e-5 * stimuli),
            own["runs"],
        )
        for stimuli, passes in sorted(own["designs"])
    ]
