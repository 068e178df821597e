"""Choose how to split a budget of trials into stimuli and passes."""

from typing import TYPE_CHECKING

import numpy as np

from fitlimits.analyses.groups import with_progress
from fitlimits.analyses.plan.simulation import beta_shape, simulate_widths
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PASSES = (2, 3, 4, 5, 6, 8, 10, 20)
MIN_STIMULI, MAX_TRIALS = 10, 5_000_000
RUNS = 30


def plan(*, trials: int, consistency: float, progress: bool = False) -> Results:
    """Return the expected widths of `ceiling`'s intervals, as totals, for each split of the trials.

    Each is a mean over simulated runs of an unbiased observer whose μ follows a beta law.
    """
    if not 2 * MIN_STIMULI <= trials <= MAX_TRIALS or trials % 1:
        raise InputError(
            f"--trials must be a whole number from {2 * MIN_STIMULI} to {MAX_TRIALS:,}."
        )
    if not 0.5 < consistency < 1:
        raise InputError("--consistency must be above 0.5, which is guessing, and below 1.")
    trials = int(trials)
    designs = [Design(trials - 2 * (trials // 5), trials // 5, 2)]  # the paper's proportions
    designs += [Design(trials % passes, trials // passes, passes) for passes in PASSES]
    records = []
    for design in with_progress(
        [d for d in designs if d.repeated_stimuli >= MIN_STIMULI], progress
    ):
        rng = generator(0, "plan", design.passes)
        runs = [simulate_widths(design, beta_shape(consistency), rng) for _ in range(RUNS)]
        interval, sharp, beta = trials * np.transpose(runs)
        records.append(
            {
                "trials": trials,
                "passes": design.passes,
                "repeated_stimuli": design.repeated_stimuli,
                "single_trials": design.single_trials,
                "width": interval.mean(),
                "width_se": interval.std(ddof=1) / np.sqrt(RUNS),
                "width_per_trial": interval.mean() / trials,
                "sharp_width": sharp.mean(),
                "beta_width": beta.mean(),
            }
        )
    return Results(records, _draw)


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.plan.plot import planned_widths

    return planned_widths(results.to_frame())
