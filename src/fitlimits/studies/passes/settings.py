"""The section `extensions.passes` of the config, and the grid that it describes."""

from typing import Any, Self

from pydantic import Field, model_validator

from fitlimits.settings import Passes, Runs, Section, Several, Whole
from fitlimits.studies.cell import Cell


class Settings(Section):
    trials: Whole = Field(default=2000, ge=2, le=1_000_000)
    passes: Several[Passes] = [2, 3, 4, 6, 10, 20, 40]
    runs: Runs = 20

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.trials < max(self.passes):
            raise ValueError("extensions.passes.trials must be at least the largest of its passes")
        return self


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell for each number of passes."""
    own, oracle = config["extensions"]["passes"], config["oracle"]
    observers = {key: oracle[key] for key in ("models", "consistencies")}
    shared = observers | {"trials": own["trials"], "seed": config["seed"]}
    seconds = 0.015 * own["runs"] * len(oracle["models"]) * len(oracle["consistencies"])
    return [
        Cell("passes", shared | {"passes": passes}, seconds, own["runs"])
        for passes in sorted(own["passes"])
    ]
