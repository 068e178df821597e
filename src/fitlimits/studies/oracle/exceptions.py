"""How often the beta estimate falls outside the bounds, in many more runs than the paper's.

Exceptions can be so rare that chance decides whether 900 runs hold one. The estimate and the bounds
need only a run's counts, which are multinomial, so these runs draw no stimuli.
"""

from math import ceil

import numpy as np
import pandas as pd

from fitlimits.oracle.consistency import deviance_bounds
from fitlimits.oracle.counts import binomial
from fitlimits.oracle.recipe import recipe_estimates
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator
from fitlimits.studies.oracle.simulation import CONDITION, observers

MORE = 20  # further runs for each of the study's own
MOST_WORK = 36_000  # further runs × passes, over all conditions


def exceptions_table(
    calibration: pd.DataFrame, design: Design, own_runs: int, seed: int
) -> pd.DataFrame:
    """Return each condition's further `runs`, and how many are `estimated` and `outside`."""
    most, (passes, positives), rows = design.passes, design.outcomes, []
    disagreement = 2 * positives[2:] * (most - positives[2:]) / (most * (most - 1))
    runs = min(MORE * own_runs, ceil(MOST_WORK / most / len(calibration)))
    for condition, observer in observers(calibration).items():
        rng = generator(seed, "exceptions", *condition)
        mu, weights = map(np.ravel, observer.quadrature())
        chances = np.split(binomial(passes, positives, mu) @ weights, [2])
        single, repeated = (
            rng.multinomial(stimuli, own / own.sum(), runs)
            for stimuli, own in zip(
                (design.single_trials, design.repeated_stimuli), chances, strict=True
            )
        )
        beta = recipe_estimates(passes, positives, np.hstack([single, repeated]))
        measured, which = np.unique(
            1 - repeated @ disagreement / design.repeated_stimuli, return_inverse=True
        )
        lower, upper = np.array([deviance_bounds(value) for value in measured])[which].T
        rows.append((*condition, runs, (beta > 0).sum(), ((beta < lower) | (beta > upper)).sum()))
    return pd.DataFrame(rows, columns=[*CONDITION, "runs", "estimated", "outside"])
