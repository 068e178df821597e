"""The section `extensions.coverage` of the config, and its one cell."""

from typing import Any

from fitlimits.settings import AnyOf, Passes, Runs, Section
from fitlimits.studies.cell import Cell


class Settings(Section):
    runs: Runs = 400
    other_passes: AnyOf[Passes] = [5, 20]


def cells(config: dict[str, Any]) -> list[Cell]:
    """Return the cell that holds every law of μ."""
    own, oracle = config["extensions"]["coverage"], config["oracle"]
    settings = {
        "models": oracle["models"],
        "consistencies": oracle["consistencies"],
        "design": {key: oracle[key] for key in ("single_trials", "repeated_stimuli", "passes")},
        "passes": sorted(own["other_passes"]),
        "seed": config["seed"],
    }
    laws = len(oracle["models"]) * len(oracle["consistencies"]) + 4 + 4 * len(own["other_passes"])
    return [Cell("coverage", settings, 0.008 * own["runs"] * laws, own["runs"])]
