"""Choose how to split a budget of trials into stimuli and passes."""

from typing import TYPE_CHECKING

import numpy as np

from fitlimits.analyses.groups import with_progress
from fitlimits.analyses.plan.options import MIN_STIMULI, Options
from fitlimits.analyses.plan.result import PlannedDesign
from fitlimits.analyses.plan.simulation import beta_shape, simulate_power, simulate_widths
from fitlimits.analyses.results import Results
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PASSES = (2, 3, 4, 5, 6, 8, 10, 20)
RUNS, FEWEST_RUNS = 30, 10
SIMULATED_TRIALS = 20_000  # over all runs of a design. Larger designs vary less, and so need fewer


def analyse(options: Options, progress: bool) -> Results:
    """Compute the results of `fitlimits.plan`, from options that have been checked."""
    trials, shape = options.trials, beta_shape(options.consistency)
    designs = [Design(trials - 2 * (trials // 5), trials // 5, 2)]  # the paper's proportions
    designs += [Design(trials % passes, trials // passes, passes) for passes in PASSES]
    designs = [design for design in designs if design.repeated_stimuli >= MIN_STIMULI]
    records, count = [], int(min(RUNS, max(SIMULATED_TRIALS // trials, FEWEST_RUNS)))
    for design in with_progress(designs, progress):
        rng = generator(0, "plan", design.passes)
        runs = [simulate_widths(design, shape, rng) for _ in range(count)]
        interval, sharp, beta = trials * np.transpose(runs)
        split = trials, design.passes, design.repeated_stimuli, design.single_trials
        width = interval.mean(), interval.std(ddof=1) / np.sqrt(count), interval.mean() / trials
        records.append(PlannedDesign(*split, *width, sharp.mean(), beta.mean()))
        if options.share is not None:
            records[-1].power = simulate_power(design, options.consistency, options.share, rng)
    return Results(records, _draw)


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.plan.plot import planned_widths

    return planned_widths(results.to_frame())
