"""The paper's simulation study, as tables: calibrated observers, runs and their summary."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import pandas as pd

from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.simulation import Design, simulate_run
from fitlimits.oracle.targets import Model
from fitlimits.seeds import generator

CONDITION = ["model", "target_consistency"]


def calibration_table(
    models: Sequence[Model], consistencies: Sequence[float], design: Design
) -> pd.DataFrame:
    """Return each condition's observer and its exact expected deviance over the design's trials."""
    rows = []
    for consistency in consistencies:
        for number, model in enumerate(models, 1):
            observer = calibrate(model, consistency)
            total = design.trials * observer.expected_deviance()
            condition = {"model": number, "target_consistency": consistency}
            rows.append({**condition, **asdict(observer), "expected_deviance": total})
    return pd.DataFrame(rows)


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
