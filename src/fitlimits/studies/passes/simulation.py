"""Each estimate's error, when the same trials go to fewer stimuli with more passes."""

from itertools import product

import numpy as np
import pandas as pd

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.consistency import consistency, deviance_bounds
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.simulation import Design
from fitlimits.scoring.sharp import sharp_bounds
from fitlimits.seeds import generator
from fitlimits.studies.passes.entropy import grassberger, plug_in

ESTIMATORS = ("beta", "midline", "plug_in", "grassberger")


def passes_runs(
    observers: dict[tuple[int, float], Observer], trials: int, passes: int, runs: range, seed: int
) -> pd.DataFrame:
    """Simulate the numbered `runs` of each observer, with the `trials` spent on so many `passes`.

    Returns a row for each run and observer. It has each of ESTIMATORS less the exact deviance, and
    the widths of the sharp bounds and of their 95% interval, all in deviance on one trial.
    """
    design, rows = Design(0, trials // passes, passes), []
    truths = {condition: own.expected_deviance() for condition, own in observers.items()}
    for run, (condition, observer) in product(runs, observers.items()):
        rng = generator(seed, "passes", *condition, passes, run)
        counts = design.counts(observer.draw(design.stimuli, rng), rng)
        sharp, midline = sharp_bounds(counts), np.mean(deviance_bounds(consistency(counts)))
        estimates = beta_estimate(counts).deviance, midline, plug_in(counts), grassberger(counts)
        widths = sharp.upper - sharp.lower, sharp.interval[1] - sharp.interval[0]
        rows.append((passes, run, *(np.array(estimates) - truths[condition]), *widths))
    columns = ["passes", "run", *ESTIMATORS, "sharp_width", "interval_width"]
    return pd.DataFrame(rows, columns=columns)


def passes_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Return bias and RMSE on one trial over all conditions, and the mean widths."""
    errors = runs.melt(["passes", "run"], ESTIMATORS, "estimator").assign(
        square=lambda t: t.value**2
    )
    # A run holds each condition once, so the spread between runs is Monte Carlo error alone.
    by_run = errors.groupby(["estimator", "passes", "run"]).mean().groupby(["estimator", "passes"])
    rmse = np.sqrt(by_run["square"].mean())
    table = pd.DataFrame(
        {
            "bias": by_run["value"].mean(),
            "bias_se": by_run["value"].sem(),
            "rmse": rmse,
            "rmse_se": by_run["square"].sem() / (2 * rmse),
        }
    )
    return table.join(
        runs.groupby("passes")[["sharp_width", "interval_width"]].mean()
    ).reset_index()
