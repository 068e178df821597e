"""Measure how often the intervals of `kernel` cover, and how wide they are, on simulated people.

Each run has two conditions that do not differ. An interval's target is the fit to 20,000 such
people or, for the typical length-scale under a family that holds their kernel, the true one.
A null interval makes no claim, and is counted apart.

Exits with 1 if under 92% of a population's length-scale intervals cover. It also does if, for one
of the many other quantities, the share is two standard errors under 92%. A quantity whose interval
is null in over 95% of runs has too few for a rate, and counts as null.

Arguments name the populations to run. The default is all of them.
"""

import sys
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import fitlimits
from fitlimits.gp.kernels import KERNELS

PEOPLE, EVERYONE, LEAST = (5, 20, 100), 20_000, 0.92
SHOWN = np.array([-0.6, 0.1, 0.7, 0.9, 0.5])
SEED = 101  # no rule of the method was developed on this seed
LENGTHSCALES = ["typical_lengthscale", "lengthscale"]
KEYS = (*LENGTHSCALES, "signal_sd", "noise_sd", "alpha", "mean", "slope", "slope_sd")


@dataclass(frozen=True)
class Population:
    """People who draw with `kernel` and are fitted with `family`. A spread is the sd of a log."""

    kernel: str
    family: str
    lengthscale_spread: float
    sd_spread: float = 0  # of the signal sd, and independently of the noise sd
    slope_sd: float = 0  # also the mean slope
    lengthscale: float = 2
    noise_sd: float = 0.15
    given: int = len(SHOWN)
    points: int = 17
    paired: bool = True  # whether the same people draw in both conditions
    runs: int = 200

    def draw(self, people: int, conditions: str, rng: np.random.Generator) -> pd.DataFrame:
        """Return a curve for each of so many people in each condition, which is one letter."""
        x, given = np.arange(self.points), self.given
        traits = rng.normal(size=(4, people, 1 if self.paired else len(conditions), 1, 1))
        lengthscale = self.lengthscale * np.exp(self.lengthscale_spread * traits[0])
        signal_sd, noise_sd = np.exp(self.sd_spread * traits[1:3])
        correlation = KERNELS[self.kernel].correlation(((x[:, None] - x) / lengthscale) ** 2)
        noise = (self.noise_sd * noise_sd) ** 2 * np.eye(len(x))
        factor = np.linalg.cholesky(signal_sd**2 * correlation + noise)
        normals = rng.normal(size=(people, len(conditions), len(x), 1))
        normals[:, :, :given] = np.linalg.solve(factor[..., :given, :given], SHOWN[:given, None])
        trend = self.slope_sd * (1 + traits[3]) * (x[:, None] - given + 1).clip(0)
        y = (factor @ normals + trend)[..., 0]
        person, task, x = np.indices(y.shape).reshape(3, -1)
        return pd.DataFrame(
            {
                "participant": person if self.paired else person + people * task,
                "task": np.array(list(conditions))[task],
                "x": x,
                "y": y.ravel(),
                "given": x < given,
            }
        )

    def fit(self, table: pd.DataFrame, **options: str) -> list[dict]:
        results = fitlimits.kernel(table, kernel=self.family, **options)
        return [result["kernels"][self.family] for result in results]

    def target(self, rng: np.random.Generator) -> dict[str, float]:
        """Return the fit to EVERYONE, as the median of four fits that are within the size limit."""
        fits = pd.DataFrame([self.fit(self.draw(EVERYONE // 4, "a", rng))[0] for _ in range(4)])
        found = fits.filter(KEYS).dropna(axis=1).median().to_dict()
        if self.family.removeprefix("linear_") == self.kernel:
            found["typical_lengthscale"] = self.lengthscale
        return found


POPULATIONS = {
    "alike": Population("rbf", "rbf", 0),
    "unlike": Population("rbf", "rbf", 0.4),
    "very_unlike": Population("rbf", "rbf", 0.8),
    "wrong_family": Population("matern32", "rbf", 0.4),
    "very_unlike_wrong_family": Population("matern32", "rbf", 0.8, paired=False),
    "little_noise": Population("rbf", "rbf", 0.8, lengthscale=4, noise_sd=0.05, given=0, points=25),
    "unlike_in_all": Population("matern32", "matern32", 0.6, sd_spread=0.4, runs=100),
    "several_scales": Population("rbf", "rational_quadratic", 0.8, runs=100),
    "trends": Population("matern32", "linear_matern32", 0.4, slope_sd=0.3, runs=100),
    "exact_given": Population("rbf", "rbf", 0.5, lengthscale=3, noise_sd=0.05),
}


def intervals(
    population: Population, people: int, target: dict[str, float], rng: np.random.Generator
) -> Iterator[tuple[str, bool, float, float]]:
    """Yield each interval's name, whether there is one, whether it covers, and its width."""
    for _ in range(population.runs):
        first, second = population.fit(population.draw(people, "ab", rng), reference="a")
        found = [(fit, key, truth) for fit in (first, second) for key, truth in target.items()]
        versus = second["versus_reference"]
        found += [(versus, f"{key}_ratio", 1) for key in LENGTHSCALES]
        found += [(versus, "slope_difference", 0)]
        for fit, key, truth in found:
            if f"{key}_interval" in fit:
                low, high = fit[f"{key}_interval"] or (np.nan, np.nan)
                width = high - low if key in ("mean", "slope", "slope_difference") else high / low
                yield key, low < high, float(low <= truth <= high) if low < high else np.nan, width


def measure(name: str) -> bool:
    """Print a table for each number of people, and return whether every coverage is high enough."""
    population, number, met = POPULATIONS[name], list(POPULATIONS).index(name), True
    target = population.target(np.random.default_rng([SEED, number]))
    for people in PEOPLE:
        rows = intervals(population, people, target, np.random.default_rng([SEED, number, people]))
        grouped = pd.DataFrame(rows, columns=["key", "present", "covers", "width"]).groupby("key")
        table = grouped.agg({"present": "mean", "covers": "mean", "width": "median"})
        allowance = 2 * np.sqrt(LEAST * (1 - LEAST) / (population.runs * table["present"]))
        table["missed"] = (table["covers"] < LEAST - allowance) & (table["present"] >= 0.05)
        gated = [key for key in LENGTHSCALES if key in target]
        table.loc[gated, "missed"] = ~(table.loc[gated, "covers"] >= LEAST)
        print(f"{name}, {people} people\n{table.round(3)}\n", flush=True)
        met &= not table["missed"].any()
    return met


if __name__ == "__main__":
    met = [measure(name) for name in sys.argv[1:] or POPULATIONS]
    sys.exit(not all(met))
