"""The paper's simulation study, as tables: runs and their summary."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.consistency import consistency, deviance_bounds
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import deviance
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator

CONDITION = ["model", "target_consistency"]


def simulate_run(observer: Observer, design: Design, rng: np.random.Generator) -> dict[str, float]:
    """Return a run's consistency, its deviance under the true μ, and the estimates, as totals."""
    mu = observer.draw(design.stimuli, rng)
    passes, positives = design.respond(mu, rng)
    counts = Counts.tally(passes, positives)
    lower, upper = deviance_bounds(consistency(counts))
    return {
        "consistency": consistency(counts),
        "computed": float(deviance(mu, positives, passes).sum()),
        "beta": design.trials * beta_estimate(counts).deviance,
        "lower": design.trials * lower,
        "upper": design.trials * upper,
    }


def observers(calibration: pd.DataFrame) -> dict[tuple[int, float], Observer]:
    """Return the observers of a calibration table, by model and target consistency."""
    return {
        (row.model, row.target_consistency): Observer(
            row.link, row.lapse, row.a, row.sigma, row.bias
        )
        for row in calibration.itertuples()
    }


def runs_table(
    calibration: pd.DataFrame, design: Design, runs: Iterable[int], seed: int
) -> pd.DataFrame:
    """Simulate the numbered runs of every condition, ordered by run."""
    conditions = observers(calibration)
    return pd.DataFrame(
        {
            **dict(zip(CONDITION, condition, strict=True)),
            "run": run,
            **simulate_run(observer, design, generator(seed, "oracle", *condition, run)),
        }
        for run in runs
        for condition, observer in conditions.items()
    )


def summary_table(calibration: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Return each condition's means over runs and their standard errors."""
    grouped = runs.drop(columns="run").groupby(CONDITION)
    summary = grouped.mean().join(grouped.sem().add_suffix("_se"))
    return calibration[[*CONDITION, "expected_deviance"]].join(summary, on=CONDITION)
