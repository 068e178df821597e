"""The coverage and width of the interval around the sharp bounds, for many distributions of μ."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.oracle.beta import beta_deviance
from fitlimits.oracle.deviance import expected_deviance
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.simulation import Design
from fitlimits.scoring.sharp import sharp_bounds
from fitlimits.seeds import generator


@dataclass(frozen=True)
class _Atoms:
    """μ takes a few values, with these weights."""

    mu: tuple[float, ...]
    weights: tuple[float, ...]

    def draw(self, stimuli: int, rng: np.random.Generator) -> np.ndarray:
        return rng.choice(self.mu, stimuli, p=self.weights)

    def expected_deviance(self) -> float:
        return float(expected_deviance(self.mu) @ self.weights)


@dataclass(frozen=True)
class _Beta:
    a: float
    b: float

    def draw(self, stimuli: int, rng: np.random.Generator) -> np.ndarray:
        return rng.beta(self.a, self.b, stimuli)

    def expected_deviance(self) -> float:
        return float(beta_deviance(np.array(self.a), np.array(self.b)))


Law = Observer | _Atoms | _Beta

# The first two lie exactly on the paper's bounds, where an interval has least room to spare.
HARD_LAWS: dict[str, Law] = {
    "two-point": _Atoms((0.15, 0.85), (0.5, 0.5)),
    "three-point": _Atoms((0, 0.5, 1), (0.25, 0.5, 0.25)),
    "skewed two-point": _Atoms((0.4, 0.95), (0.2, 0.8)),
    "skewed beta": _Beta(0.4, 2),
}


def coverage_runs(
    observers: dict[tuple[int, float], Observer],
    design: Design,
    passes: Sequence[int],
    runs: Iterable[int],
    seed: int,
) -> pd.DataFrame:
    """Check each run's interval against the truth.

    The observers get `design`. The hard cases get it too, with its repeats spent on other `passes`.
    """
    cases: list[tuple[str, Law, Design]] = [
        (f"model {model} at {target:g}", observer, design)
        for (model, target), observer in observers.items()
    ]
    for count in sorted({design.passes, *passes}):
        stimuli = max(1, design.repeated_stimuli * design.passes // count)
        cases += [(*law, Design(design.single_trials, stimuli, count)) for law in HARD_LAWS.items()]
    truths = [law.expected_deviance() for _, law, _ in cases]
    rows = []
    for run in runs:
        for (name, law, layout), truth in zip(cases, truths, strict=True):
            rng = generator(seed, "coverage", name, layout.passes, run)
            low, high = sharp_bounds(layout.counts(law.draw(layout.stimuli, rng), rng)).interval
            rows.append((name, layout.passes, run, truth, low <= truth <= high, high - low))
    return pd.DataFrame(rows, columns=["law", "passes", "run", "truth", "covered", "width"])


def coverage_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Return each case's coverage and the interval's mean width on one trial."""
    return (
        runs.groupby(["law", "passes"], sort=False)
        .agg(
            runs=("run", "size"),
            truth=("truth", "first"),
            coverage=("covered", "mean"),
            coverage_se=("covered", "sem"),
            width=("width", "mean"),
        )
        .reset_index()
    )
