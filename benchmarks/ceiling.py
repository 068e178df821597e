"""Time `ceiling` with two models beside the first release, and at ten times the rows.

Times are CPU seconds from start to exit, the least of three runs. It needs the Git history.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from commands import CEILING
from measure import FITLIMITS, cpu_cost, judge, released
from scipy.special import expit


def modelled(observers: int, stimuli: int) -> pd.DataFrame:
    """Two passes of each stimulus, with the true model and one that sees only a part."""
    rng = np.random.default_rng(1)
    gain, bias = rng.uniform(0.3, 1.5, (observers, 1)), rng.normal(0, 0.5, (observers, 1))
    seen, hidden = gain * rng.normal(size=(2, observers, stimuli))
    mu, partial = (expit(bias + odds).repeat(2) for odds in (2 * seen + hidden, 1.7 * seen))
    observer, stimulus = np.divmod(np.arange(len(mu)) // 2, stimuli)
    columns = {"observer": observer, "stimulus": stimulus, "response": rng.binomial(1, mu)}
    return pd.DataFrame(columns | {"whole": mu, "partial": partial})


if __name__ == "__main__":
    with TemporaryDirectory() as folder, released() as first:
        file = Path(folder, "data.csv")
        command = [*CEILING.split(), "--predictions", "whole,partial", "--json", file]
        modelled(37, 800).to_csv(file, index=False)
        ours, peer = cpu_cost(*FITLIMITS, *command), cpu_cost(*first, *command)
        met = [judge("two models, 37 observers with 800 pairs each", ours, peer, 1.5)]
        costs = []
        for stimuli in 500_000, 50_000:
            modelled(1, stimuli).to_csv(file, index=False)
            costs.append(cpu_cost(*FITLIMITS, *command))
        met.append(judge("one observer, a million rows beside 100,000", *costs, 10))
    sys.exit(not all(met))
