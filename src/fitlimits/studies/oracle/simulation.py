"""The paper's simulation study, as tables: runs and their summary."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fitlimits.oracle.beta import beta_estimate
from fitlimits.oracle.consistency import consistency, deviance_bounds
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.deviance import deviance
from fitlimits.oracle.links import link_from
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.recipe import recipe_estimates
from fitlimits.oracle.simulation import Design
from fitlimits.seeds import generator
from fitlimits.studies.own_functions import named

CONDITION = ["model", "target_consistency"]


def draw_run(
    observer: Observer, design: Design, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Simulate one experiment. Return each stimulus's μ, its passes and its number of 1 answers."""
    mu = observer.draw(design.stimuli, rng)
    return mu, *design.respond(mu, rng)


def simulate_runs(
    design: Design, runs: Iterable[tuple[Observer, np.random.Generator]]
) -> pd.DataFrame:
    """Return each run's consistency, its deviance under the true μ, and the estimates, as totals.

    `beta` follows the paper's recipe, and is NaN where that has no mode. `beta_exact` integrates
    the same posterior accurately.
    """
    rows, tallies = [], []
    for observer, rng in runs:
        mu, passes, positives = draw_run(observer, design, rng)
        counts = Counts.tally(passes, positives)
        estimates = *deviance_bounds(consistency(counts)), beta_estimate(counts).deviance
        computed = deviance(mu, positives, passes).sum()
        rows.append([consistency(counts), computed, *np.multiply(estimates, design.trials)])
        tallies.append(np.bincount(positives + 2 * (passes > 1), minlength=design.passes + 3))
    table = pd.DataFrame(rows, columns=["consistency", "computed", "lower", "upper", "beta_exact"])
    table.insert(2, "beta", design.trials * recipe_estimates(*design.outcomes, np.array(tallies)))
    return table


def read_calibration(file: str, models: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """Return oracle/calibration.csv with the links of the `models`, whose paths it leaves out."""
    table = pd.read_csv(file)
    return table.assign(link=[models[number - 1]["link"] for number in table["model"]])


def observers(calibration: pd.DataFrame) -> dict[tuple[int, float], Observer]:
    """Return the observers of a calibration table, by model and target consistency."""
    return {
        (row.model, row.target_consistency): Observer(
            named(row.link, link_from), row.lapse, row.a, row.sigma, row.bias, row.sd_ratio
        )
        for row in calibration.itertuples()
    }


def runs_table(
    calibration: pd.DataFrame, design: Design, runs: Iterable[int], seed: int
) -> pd.DataFrame:
    """Simulate the numbered runs of every condition, ordered by run."""
    conditions = observers(calibration)
    names = [(*condition, run) for run in runs for condition in conditions]
    each = ((conditions[name[:2]], generator(seed, "oracle", *name)) for name in names)
    return pd.DataFrame(names, columns=[*CONDITION, "run"]).join(simulate_runs(design, each))


def summary_table(calibration: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Return each condition's means over runs and their standard errors.

    The mean of `beta` is over the runs that have one, and `no_mode_share` is the share of the rest.
    """
    grouped = runs.drop(columns="run").groupby(CONDITION)
    summary = grouped.mean().join(grouped.sem().add_suffix("_se"))
    summary["no_mode_share"] = 1 - grouped["beta"].count() / grouped.size()
    return calibration[[*CONDITION, "expected_deviance"]].join(summary, on=CONDITION)


def long_run_table(calibration: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    """Return what each estimate would average over endless runs, with its standard error.

    Nearly all of an estimate's noise is that of the run's measured consistency, whose expectation
    is known to be the target. So their difference serves as a control variate. At the paper's
    settings that makes the standard error about a fortieth of the plain mean's. The runs without a
    mode are the most consistent ones, so a condition that has any gets NaN for `beta`.
    """
    names, rows = ["beta", "lower", "upper", "midline", "beta_exact"], {}
    runs = runs.assign(midline=(runs["lower"] + runs["upper"]) / 2)
    for condition, own in runs.groupby(CONDITION):
        control = (own["consistency"] - own["target_consistency"]).to_numpy()
        rows[condition] = np.concatenate(_controlled_means(own[names].to_numpy(), control))
    columns = [*names, *(f"{name}_se" for name in names)]
    means = pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows), columns)
    return calibration[[*CONDITION, "expected_deviance"]].join(means, on=CONDITION)


def _controlled_means(values: np.ndarray, control: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the means of `values` (runs × quantities) and their standard errors.

    Each mean is the intercept of a regression on `control`, whose expectation is 0. The values are
    curved functions of the control, so the jackknife removes the intercept's bias and gives its
    error. With under three distinct controls, there is no jackknife, and all are NaN.
    """
    runs = len(control)
    if len(np.unique(control.round(12))) < 3:
        return np.full(values.shape[1], np.nan), np.full(values.shape[1], np.nan)
    design = np.column_stack([np.ones(runs), control])
    solver = np.linalg.pinv(design)  # 2 × runs
    coefficients, leverage = solver @ values, (design * solver.T).sum(axis=1)
    # How far the intercept falls when each run is left out.
    drops = (solver[0] / (1 - leverage))[:, None] * (values - design @ coefficients)
    return coefficients[0] + (runs - 1) * drops.mean(axis=0), np.sqrt(runs - 1) * drops.std(axis=0)
