"""The simulated datasets of the study, and the paper's fit to every prefix of each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.gp.custom import kernel_from
from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.process import GaussianProcess
from fitlimits.seeds import generator
from fitlimits.studies.own_functions import named


@dataclass(frozen=True)
class Sample:
    """Values and their inputs, as datasets × points. `x` is None on the even grid 1, 2, …"""

    x: np.ndarray | None
    y: np.ndarray

    def part(self, points: int, datasets: slice = slice(None)) -> "Sample":
        """Return the first points of some datasets."""
        return Sample(
            None if self.x is None else self.x[datasets, :points], self.y[datasets, :points]
        )


@dataclass(frozen=True)
class Sweep:
    """How datasets are drawn and fitted. The fields are `seed` and keys of the config's `gp`."""

    seed: int
    lengthscale: float
    signal_sd: float
    noise_sd: float
    lengthscale_bounds: tuple[float, float]
    kernel: str
    fit_kernel: str
    inputs: str
    known: tuple[str, ...]

    def process(self, kernel: str) -> GaussianProcess:
        """Return the process with the true parameters and this kernel."""
        truth = self.lengthscale, self.signal_sd, self.noise_sd
        return GaussianProcess(*truth, kernel=named(kernel, kernel_from))

    def draw(self, datasets: range, points: int) -> Sample:
        """Draw `points` values of each numbered dataset, as y = L z with L Lᵀ the covariance.

        Each dataset has its own random stream, so it is the same whichever others are drawn, and
        a shorter draw of it is the start of a longer one.
        """
        truth = self.process(self.kernel)
        noise = [generator(self.seed, "gp", number).standard_normal(points) for number in datasets]
        if self.inputs == "even":
            factor = truth.factor(np.arange(1, points + 1))
            return Sample(None, np.array([factor @ z for z in noise]))
        gaps = [
            generator(self.seed, "gaps", number).exponential(size=points) for number in datasets
        ]
        x = np.cumsum(gaps, axis=1)
        return Sample(x, np.array([truth.factor(own) @ z for own, z in zip(x, noise, strict=True)]))

    def fit(self, sample: Sample) -> pd.DataFrame:
        """Fit the first n points of each dataset from the truth; a row for each dataset and n."""
        return fit_prefixes(
            sample.y,
            lengthscale=self.lengthscale,
            signal_sd=self.signal_sd,
            noise_sd=self.noise_sd,
            lengthscale_bounds=self.lengthscale_bounds,
            kernel=named(self.fit_kernel, kernel_from),
            x=sample.x,
            known=self.known,
        )

    def fits(self, datasets: range, points: int) -> pd.DataFrame:
        """Draw and fit the numbered datasets."""
        fits = self.fit(self.draw(datasets, points))
        return fits.assign(dataset=fits["dataset"] + datasets.start)
