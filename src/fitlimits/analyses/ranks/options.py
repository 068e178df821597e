"""The options of `ranks`."""

from typing import Annotated

from fitlimits.analyses.options import By, CommandOptions, Missing, Option

RANKING = ["participant", "task"]  # what tells one ranking from another
OPTIONAL = ["log_factor", "log_likelihood"]


class Options(CommandOptions):
    """Compare people's rankings of curves with a Gaussian process's.

    The table has one row a ranked curve, with the columns participant, task, curve and rank.
    """

    by: By = None
    missing: Missing = None
    fixed_stimuli: Annotated[
        bool, Option("The result speaks of these datasets only, which are not a sample.")
    ] = False

    def other_columns(self) -> tuple[list[str], list[str]]:
        return [*RANKING, "curve", "rank"], OPTIONAL
