"""The simulated datasets of the study, and the paper's fit to every prefix of each."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.gp.prefixes import fit_prefixes
from fitlimits.gp.process import GaussianProcess
from fitlimits.seeds import generator


@dataclass(frozen=True)
class Sweep:
    """How datasets are drawn and fitted. The fields are keys of the config."""

    seed: int
    lengthscale: float
    signal_sd: float
    noise_sd: float
    lengthscale_bounds: tuple[float, float]

    @property
    def truth(self) -> GaussianProcess:
        return GaussianProcess(self.lengthscale, self.signal_sd, self.noise_sd)

    def draw(self, datasets: range, points: int) -> np.ndarray:
        """Return the numbered datasets at x = 1..points. Each depends on its own number alone."""
        factor = self.truth.factor(np.arange(1, points + 1))
        noise = (generator(self.seed, "gp", number).standard_normal(points) for number in datasets)
        return np.array([factor @ z for z in noise])

    def fit(self, y: np.ndarray) -> pd.DataFrame:
        """Fit every prefix of each row of y, starting from the truth."""
        return fit_prefixes(
            y,
            lengthscale=self.lengthscale,
            signal_sd=self.signal_sd,
            noise_sd=self.noise_sd,
            lengthscale_bounds=self.lengthscale_bounds,
        )

    def fits(self, datasets: range, points: int) -> pd.DataFrame:
        """Draw and fit the numbered datasets."""
        fits = self.fit(self.draw(datasets, points))
        return fits.assign(dataset=fits["dataset"] + datasets.start)
