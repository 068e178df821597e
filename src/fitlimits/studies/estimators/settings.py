"""The section `extensions.estimators` of the config, and the grid that it describes."""

from typing import Annotated, Any

from pydantic import Field

from fitlimits.errors import InputError
from fitlimits.settings import Number, Runs, Scale, Section, Several, Size
from fitlimits.studies.cell import Cell


class Settings(Section):
    lengthscales: Several[Scale] = [1, 2, 4, 8, 16]
    sizes: Several[Size] = [3, 4, 5, 7, 10, 15, 20, 30, 50]
    uniform_ranges: Several[Annotated[Number, Field(ge=1, le=1e6)]] = [20, 100, 1000]
    datasets: Runs = 200


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell for each true lengthscale."""
    own, gp = config["extensions"]["estimators"], config["gp"]
    low, high = gp["lengthscale_bounds"]
    if not all(low < lengthscale < high for lengthscale in own["lengthscales"]):
        raise InputError(
            "extensions.estimators.lengthscales must lie inside gp.lengthscale_bounds."
        )
    sds = {key: gp[key] for key in ("signal_sd", "noise_sd")}
    shared = {
        "bounds": [low, high],
        "sizes": sorted(own["sizes"]),
        "ranges": sorted(own["uniform_ranges"]),
        "datasets": own["datasets"],
        "seed": config["seed"],
    }
    seconds = 1e-4 * own["datasets"] * sum(own["sizes"])
    return [
        Cell("estimators", shared | {"truth": sds | {"lengthscale": lengthscale}}, seconds)
        for lengthscale in sorted(own["lengthscales"])
    ]
