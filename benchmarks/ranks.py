"""Measure the false alarms of `ranks`, and its intervals' coverage, on simulated people.

No curve is better than another on average. A ranking orders standard normal values, to which each
person adds their own tastes with an sd of 0.5, and each dataset its own with an sd of `quirks`.
Exits with 1 if any design reports a preference in over a tenth of its runs, or an interval misses
that often.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from fitlimits.human_kernel.rankings import Design, first_places, mean_rank, preference

LOG_FACTORS, RUNS, SEED = np.array([0, 1, 0.5, -1, -1.5, -2.5, np.nan]), 300, 100


def run(people: int, datasets: int, quirks: float, rng: np.random.Generator) -> dict[str, bool]:
    values = rng.normal(size=(people, datasets, 7)) + 0.5 * rng.normal(size=(people, 1, 7))
    values += quirks * rng.normal(size=(datasets, 7))
    ranks = values.reshape(-1, 7).argsort(1).argsort(1) + 1
    design = Design(*np.divmod(np.arange(len(ranks)), datasets))
    rank, first = mean_rank(ranks, design, 0).interval, first_places(ranks, design)[0].interval
    fixed = design._replace(datasets=None)
    return {
        "preference": preference(ranks, design, LOG_FACTORS)[0] != "unclear",
        "if fixed": preference(ranks, fixed, LOG_FACTORS)[0] != "unclear",
        "mean rank covers": rank.low < 4 < rank.high,
        "first share covers": first.low < 1 / 7 < first.high,
    }


if __name__ == "__main__":
    rng = np.random.default_rng(SEED)
    rates = {
        design: pd.DataFrame(run(*design, rng) for _ in range(RUNS)).mean()
        for design in product((8, 20, 60), (2, 4, 5, 10), (0, 0.5, 1, 2))
    }
    table = pd.DataFrame(rates).T.rename_axis(["people", "datasets", "quirks"])
    print(table.round(2).to_string(), table.agg(["min", "mean", "max"]).round(3), sep="\n")
    least = table.filter(like="covers").min(axis=None)
    sys.exit(int(table["preference"].max() > 0.1 or least < 0.9))
