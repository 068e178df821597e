"""The section `extensions.choices` of the config, and the choices themselves."""

from typing import Any

from fitlimits.settings import Count, Section
from fitlimits.studies.cell import Cell

ORACLE, GP = ("oracle",), ("gp", "estimators", "dimensions")
# Each choice in words, and the studies whose claims it can touch. studies/alternatives.py has each
# as code.
CHOICES = {
    "exact_integral": ("The accurate integral in place of the paper's grid", ORACLE),
    "plain_means": ("Plain means of the runs and the computed deviance, at face value", ORACLE),
    "rough_observers": ("Observers up to 0.01 off in consistency, and 0.005 in accuracy", ORACLE),
    "papers_sizes": ("No further runs or datasets than the papers have", ORACLE + GP[:1]),
    "plain_scipy": ("SciPy's L-BFGS-B, with every fit kept wherever it stops", GP),
    "narrow_bounds": ("Length-scales from 0.01 to 100", GP),
    "wide_bounds": ("Length-scales from a hundred-millionth to a hundred million", GP),
    "short_range": ("The likelihood's mass measured in the shortest range alone", GP[:1]),
    "fitted_sds": ("The likelihood's profile with both sds fitted, and not known", GP[:1]),
}


class Settings(Section):
    datasets: Count = 2000


def choice_cells(config: dict[str, Any]) -> list[Cell]:
    """Return a cell of the study `claims` for each choice, with the settings that it depends on."""
    extensions = {key: config["extensions"][key] for key in ("estimators", "dimensions", "choices")}
    settings = {key: config[key] for key in ("seed", "oracle", "gp")} | {"extensions": extensions}
    return [
        Cell("claims", settings | {"choice": name}, labels={"choice": name}) for name in CHOICES
    ]
