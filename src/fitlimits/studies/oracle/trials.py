"""The simulated experiments behind oracle/runs.csv, with one row a trial."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator
from fitlimits.studies.oracle.simulation import draw_run, observers


def trial_tables(
    calibration: pd.DataFrame, design: Design, runs: int, seed: int
) -> Iterator[pd.DataFrame]:
    """Yield the trials of each run of each condition, from the random stream that the study used.

    The study draws only each stimulus's number of 1 answers. Here they are dealt to its passes at
    random, which gives the same distribution as drawing each answer. Rows go pass by pass.
    """
    for (model, consistency), observer in observers(calibration).items():
        for run in range(runs):
            rng = generator(seed, "oracle", model, consistency, run)
            mu, passes, positives = draw_run(observer, design, rng)
            stimulus = np.repeat(np.arange(design.stimuli), passes)
            earlier = np.arange(design.trials) - (np.cumsum(passes) - passes)[stimulus]
            dealt = earlier[np.lexsort([rng.random(design.trials), stimulus])]
            columns = {
                "model": model,
                "target_consistency": consistency,
                "run": run,
                "stimulus": stimulus,
                "pass": earlier + 1,
                "response": (dealt < positives[stimulus]).astype("int8"),
                "mu": mu[stimulus],
            }
            yield pd.DataFrame(columns).sort_values("pass", kind="stable")
