"""`fitlimits.plan`, whose keywords are the fields of `Options`."""

from fitlimits.analyses.groups import one_thread
from fitlimits.analyses.plan.analysis import analyse
from fitlimits.analyses.plan.options import Options
from fitlimits.analyses.results import Results


def plan(
    *,
    trials: int,
    consistency: float,
    share: float | None = None,
    progress: bool = False,
) -> Results:
    """Return the expected widths of `ceiling`'s intervals, as totals, for each split of the trials.

    Each is a mean over simulated runs of an unbiased observer whose μ has a beta distribution.
    With `share`, each split also gets the power of `ceiling`'s test against such a model.

    Arguments:
        trials: The budget: trials of one observer.
        consistency: How often two passes should agree.
        share: Also give the power to notice a model with this variance share, such as 0.85.
        progress: Show a progress bar, if standard error is a terminal.
    """
    checked = Options.checked(locals())
    with one_thread():
        return analyse(checked, progress)
