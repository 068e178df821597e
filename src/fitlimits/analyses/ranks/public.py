"""`fitlimits.ranks`, whose keywords are the fields of `Options`."""

import pandas as pd

from fitlimits.analyses.options import Labels, Names
from fitlimits.analyses.ranks.analysis import analyse
from fitlimits.analyses.ranks.options import Options
from fitlimits.analyses.results import Results


def ranks(
    table: pd.DataFrame,
    *,
    by: Names | None = None,
    missing: Labels | None = None,
    fixed_stimuli: bool = False,
    progress: bool = False,
) -> Results:
    """Summarise rankings, for new people and new datasets.

    `table` has one row for each participant, task and curve, with its rank from 1. The columns
    log_likelihood and log_factor, where present, give the GP's order and the preference.

    Arguments:
        by: Analyse each combination of these columns separately.
        missing: Codes for no value, such as -99, besides empty and NA.
        fixed_stimuli: The result speaks of these datasets only, which are not a sample.
        progress: Show a progress bar, if standard error is a terminal.
    """
    checked = Options.checked(locals())
    return analyse(table, checked.for_table(table), progress)
