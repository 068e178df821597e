"""The range of lengthscales that a set of inputs can resolve, and the recommended prior."""

from dataclasses import dataclass
from typing import Self

import numpy as np

RATIO_SEARCH, RATIO_PRIOR = np.log([1e-4, 100]), np.log([1e-3, 10])  # of noise_sd / signal_sd
# In several columns the data are often a simulator's, with no noise. Below this floor, rounding
# would make the covariance matrix of a few hundred points singular.
DESIGN_RATIO_PRIOR = np.log([2e-6, 10])
# In several columns: the sd of the level that the log lengthscales share, and the equally probable
# sds of their scatter about it, from inputs that act alike to some that hardly matter.
LEVEL_SD, SCATTERS = 1.0, np.array([0.3, 0.6, 1.2, 2.4])
TRIES = 50  # draws from that prior for each one that must lie inside its support


@dataclass(frozen=True)
class Ranges:
    """Ranges of log lengthscale, each as (columns, 2), that follow from the inputs alone.

    Attributes:
        spacing: The median gap between the distinct values of each x column, (columns,).
        span: Its greatest value less its least, (columns,).
        inputs: The number of x columns in the model.
        settings: The number of distinct rows of x.
    """

    spacing: np.ndarray
    span: np.ndarray
    inputs: int
    settings: int

    @classmethod
    def of(cls, x: np.ndarray) -> Self:
        """Measure `x`, (points, columns)."""
        levels = [np.unique(column) for column in x.T]
        gaps = [np.median(np.diff(each)) for each in levels]
        settings = np.unique(x, axis=0) if len(levels) > 1 else levels[0]
        return cls(np.array(gaps), np.ptp(x, axis=0), x.shape[1], len(settings))

    def between(self, spacings: float, spans: float) -> np.ndarray:
        """Return the range from log(`spacings` × spacing) to log(`spans` × span)."""
        return np.log([spacings * self.spacing, spans * self.span]).T

    @property
    def search(self) -> np.ndarray:
        """Where maximum likelihood looks. Outside it, the likelihood has all but levelled off."""
        return self.between(0.1, 100)

    @property
    def plausible(self) -> np.ndarray:
        """The lengthscales that these inputs can identify."""
        return self.between(0.5, 3)

    @property
    def support(self) -> np.ndarray:
        """The prior's whole range. One of several inputs may have no effect at all."""
        return self.between(0.5, 30 if self.inputs == 1 else 1000)

    def log_prior(self, log_lengthscales: np.ndarray) -> np.ndarray:
        """Return the log prior density of `log_lengthscales` (…, columns), not normalised.

        For one input it is flat up to the span, and then falls as 1 / lengthscale. Without the
        tail, a few close points would give a long lengthscale no probability, and the interval
        would miss it every time. For several it is hierarchical, so that the inputs learn from each
        other as far as they are alike. It is centred on the distance between neighbouring points,
        which grows as √inputs, as Hvarfner, Hellsten and Nardi (2024) advise.
        """
        if self.inputs == 1:
            return -np.maximum(log_lengthscales[..., 0] - np.log(self.span), 0)
        logs, variance = (log_lengthscales - self._centre)[..., None], SCATTERS**2
        of_mean = LEVEL_SD**2 + variance / self.inputs
        deviances = logs.mean(-2) ** 2 / of_mean + self.inputs * logs.var(-2) / variance
        deviances += np.log(of_mean) + (self.inputs - 1) * np.log(variance)
        return np.logaddexp.reduce(deviances / -2, axis=-1)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return log lengthscales (count, columns) from the prior for several inputs."""
        logs = rng.normal(0, rng.choice(SCATTERS, (TRIES * count, 1)), (TRIES * count, self.inputs))
        logs += self._centre + rng.normal(0, LEVEL_SD, (len(logs), 1))
        inside = logs.clip(*self.support.T)
        return inside[np.argsort((inside != logs).any(1), kind="stable")[:count]]

    @property
    def _centre(self) -> np.ndarray:
        return np.log(self.span * np.sqrt(self.inputs) / self.settings ** (1 / self.inputs))
