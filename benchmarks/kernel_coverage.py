"""Measure how often the intervals of `kernel` cover, and how wide they are, on simulated people.

Everyone continues the same 5 given points with 12 more, in two conditions that do not differ. The
target is the fit to 5000 such people. A missing interval makes no claim, and is counted apart.
"""

import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd

import fitlimits
from fitlimits.gp import GaussianProcess
from fitlimits.human_kernel.uncertainty import FEW_PEOPLE

PEOPLE, EVERYONE, LEAST = (5, 20), 5000, 0.9
X, SHOWN = np.arange(17.0), np.array([-0.6, 0.1, 0.7, 0.9, 0.5])
GIVEN = len(SHOWN)
KEYS = ("lengthscale", "signal_sd", "noise_sd", "mean", "slope", "slope_sd")


@dataclass(frozen=True)
class Population:
    name: str
    kernel: str
    family: str
    lengthscale_spread: float = 0  # the sd of its log between people
    slope_sd: float = 0  # also the mean slope
    runs: int = 200

    def draw(self, people: int, conditions: str, rng: np.random.Generator) -> pd.DataFrame:
        scales = 2 * rng.lognormal(0, self.lengthscale_spread, people)
        slopes, curves = self.slope_sd * rng.normal(1, 1, people), []
        for scale, slope in zip(scales, slopes, strict=True):
            process = GaussianProcess(scale, 1, 0.15, kernel=self.kernel)
            mean, covariance = process.predict(X[:GIVEN], SHOWN, X[GIVEN:])
            mean = mean + slope * (X[GIVEN:] - X[GIVEN - 1])
            covariance = covariance + 0.15**2 * np.eye(len(mean))
            drawn = rng.multivariate_normal(mean, covariance, len(conditions))
            curves.append([np.append(SHOWN, y) for y in drawn])
        person, task, x = np.indices(np.shape(curves)).reshape(3, -1)
        columns = {"participant": person, "task": np.array(list(conditions))[task], "x": x}
        return pd.DataFrame(columns | {"y": np.ravel(curves), "given": x < GIVEN})

    def fit(self, table: pd.DataFrame, **options: str) -> list[dict]:
        results = fitlimits.kernel(table, kernel=self.family, **options)
        return [result["kernels"][self.family] for result in results]


POPULATIONS = [
    Population("alike", "rbf", "rbf"),
    Population("unlike", "matern32", "rbf", lengthscale_spread=0.4),
    Population("trends", "matern32", "linear_matern32", 0.2, slope_sd=0.3, runs=60),
]


def trials(population: Population, people: int, target: dict, rng: np.random.Generator):
    """Yield each interval's name, whether there is one, whether it covers, and its width."""
    for _ in range(population.runs):
        first, second = population.fit(population.draw(people, "ab", rng), reference="a")
        found = [(fit, key, target.get(key)) for fit in (first, second) for key in KEYS]
        versus = second["versus_reference"]
        found += [(versus, "lengthscale_ratio", 1), (versus, "slope_difference", 0)]
        for fit, key, truth in found:
            if f"{key}_interval" in fit:
                low, high = fit[f"{key}_interval"] or (np.nan, np.nan)
                width = high - low if key in ("mean", "slope", "slope_difference") else high / low
                yield key, low < high, float(low <= truth <= high) if low < high else np.nan, width


if __name__ == "__main__":
    lowest = 1.0
    for number, population in enumerate(POPULATIONS):
        (target,) = population.fit(population.draw(EVERYONE, "a", np.random.default_rng(number)))
        for people in PEOPLE:
            rows = trials(population, people, target, np.random.default_rng([number, people]))
            table = pd.DataFrame(rows, columns=["key", "present", "covers", "width"])
            table = table.groupby("key", sort=False).agg(
                {"present": "mean", "covers": "mean", "width": "median"}
            )
            print(f"{population.name}, {people} people\n{table.round(3)}\n", flush=True)
            if people >= FEW_PEOPLE:  # or else the command warns
                lowest = min(lowest, table["covers"].min())
    sys.exit(bool(lowest < LEAST))
