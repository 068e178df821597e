"""The section `extensions.dimensions` of the config, and the grid that it describes."""

from typing import Annotated, Any

from pydantic import Field

from fitlimits.settings import Runs, Section, Several, Size, Whole
from fitlimits.studies.cell import Cell


class Settings(Section):
    dimensions: Several[Annotated[Whole, Field(ge=1, le=16)]] = [1, 2, 4, 8]
    sizes: Several[Size] = [5, 10, 20, 40]
    datasets: Runs = 1000


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell for each number of dimensions."""
    own, gp = config["extensions"]["dimensions"], config["gp"]
    shared = {
        "truth": {key: gp[key] for key in ("lengthscale", "signal_sd", "noise_sd")},
        "bounds": gp["lengthscale_bounds"],
        "sizes": sorted(own["sizes"]),
        "datasets": own["datasets"],
        "seed": config["seed"],
    }
    seconds = 4e-7 * own["datasets"] * sum(n**2 for n in own["sizes"])
    return [
        Cell("dimensions", shared | {"dimension": dimension}, seconds * dimension)
        for dimension in sorted(own["dimensions"])
    ]
