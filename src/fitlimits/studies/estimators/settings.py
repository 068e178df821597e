"""The section `extensions.estimators` of the config."""

from typing import Annotated, Any

from pydantic import Field

from fitlimits.errors import InputError
from fitlimits.settings import Number, Runs, Scale, Section, Several, Size


class Settings(Section):
    lengthscales: Several[Scale] = [1, 2, 4, 8, 16]
    sizes: Several[Size] = [3, 4, 5, 7, 10, 15, 20, 30, 50]
    uniform_ranges: Several[Annotated[Number, Field(ge=1, le=1e6)]] = [20, 100, 1000]
    datasets: Runs = 200


def check_bounds(config: dict[str, Any]) -> None:
    """Raise InputError unless the paper's fit, which starts from the truth, can start there."""
    low, high = config["gp"]["lengthscale_bounds"]
    if not all(low < true < high for true in config["extensions"]["estimators"]["lengthscales"]):
        raise InputError(
            "extensions.estimators.lengthscales must lie inside gp.lengthscale_bounds."
        )
