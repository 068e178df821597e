"""The range of lengthscales that a set of inputs can resolve, and the recommended prior."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import stdtr, stdtrit

RULED_OUT = np.exp(-1.92)  # a likelihood this far below its peak is outside a 95% interval
RATIO_SEARCH, RATIO_PRIOR = np.log([[1e-4, 100], [1e-3, 10]])  # of noise_sd / signal_sd
# In several columns the data are often a simulator's, with no noise. Below this floor, rounding
# would make the covariance matrix of a few hundred points singular.
DESIGN_RATIO_PRIOR = np.log([2e-6, 10])
FREEDOM, SCALE = 3, 1.5  # of Student's t, the prior of a log lengthscale in several columns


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

    def column(self, number: int) -> "Ranges":
        """Return the ranges and the prior of one column."""
        return replace(self, spacing=self.spacing[[number]], span=self.span[[number]])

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
        """Return each column's log prior density in log lengthscale, which is not normalised.

        For one input it is flat up to the span, and then falls as 1 / lengthscale. Without the
        tail, a few close points would give a long lengthscale no probability, and the interval
        would miss it every time. For several it is Student's t about the distance between
        neighbouring points, were they on a grid. That grows as √inputs, as Hvarfner, Hellsten and
        Nardi (2024) advise. A centre at the span would pull a map's lengthscales up.
        """
        if self.inputs == 1:
            return -np.maximum(log_lengthscales - np.log(self.span), 0)
        t = (log_lengthscales - self._centre) / SCALE
        return -(FREEDOM + 1) / 2 * np.log1p(t**2 / FREEDOM)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return log lengthscales (count, columns) from the prior for several inputs."""
        centre = self._centre
        low, high = stdtr(FREEDOM, (self.support.T - centre) / SCALE)
        return centre + SCALE * stdtrit(FREEDOM, rng.uniform(low, high, (count, len(low))))

    @property
    def _centre(self) -> np.ndarray:
        return np.log(self.span * np.sqrt(self.inputs) / self.settings ** (1 / self.inputs))
