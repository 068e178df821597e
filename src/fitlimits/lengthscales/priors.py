"""The range of lengthscales that a set of inputs can resolve, and the recommended prior."""

from dataclasses import dataclass
from typing import Self

import numpy as np

RULED_OUT = np.exp(-1.92)  # a likelihood this far below its peak is outside a 95% interval
RATIO_SEARCH, RATIO_PRIOR = np.log([[1e-4, 100], [1e-3, 10]])  # of noise_sd / signal_sd


@dataclass(frozen=True)
class Ranges:
    """Ranges of log lengthscale, each as (columns, 2), that follow from the inputs alone.

    Attributes:
        spacing: The median gap between the distinct values of each x column, (columns,).
        span: Its greatest value less its least, (columns,).
    """

    spacing: np.ndarray
    span: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray) -> Self:
        """Measure `x`, (points, columns)."""
        gaps = [np.median(np.diff(np.unique(column))) for column in x.T]
        return cls(np.array(gaps), np.ptp(x, axis=0))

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
        """The prior's whole range."""
        return self.between(0.5, 30)

    def log_prior(self, log_lengthscales: np.ndarray) -> np.ndarray:
        """Return each column's log prior density: flat up to the span, then as 1 / lengthscale.

        Without the tail, a few close points would give a long lengthscale no probability, and the
        interval would miss it every time. The density is in log lengthscale, and not normalised.
        """
        return -np.maximum(log_lengthscales - np.log(self.span), 0)
