"""The lengthscales that a design can speak about, and the recommended prior over them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

RULED_OUT = np.exp(-1.92)  # a likelihood this far below its peak is outside a 95% interval
RATIO_SEARCH, RATIO_PRIOR = np.log([[1e-4, 100], [1e-3, 10]])  # of noise_sd / signal_sd


@dataclass(frozen=True)
class Ranges:
    """Ranges of log lengthscale (columns × 2), set by the median gap of x and its whole span."""

    spacing: np.ndarray
    span: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray) -> Self:
        gaps = [np.median(np.diff(np.unique(column))) for column in x.T]
        return cls(np.array(gaps), np.ptp(x, axis=0))

    def between(self, spacings: float, spans: float) -> np.ndarray:
        """Return the range from so many spacings to so many spans."""
        return np.log([spacings * self.spacing, spans * self.span]).T

    @property
    def search(self) -> np.ndarray:
        """Where maximum likelihood looks. Outside it, the likelihood has all but levelled off."""
        return self.between(0.1, 100)

    @property
    def plausible(self) -> np.ndarray:
        """The lengthscales that the design can tell apart."""
        return self.between(0.5, 3)

    @property
    def support(self) -> np.ndarray:
        """The prior's whole range."""
        return self.between(0.5, 30)

    def log_prior(self, log_lengthscales: np.ndarray) -> np.ndarray:
        """Return each column's log prior density: flat up to the span, then as 1 / lengthscale.

        Without the tail, a few close points could never admit to a long lengthscale, and the
        interval would miss it every time.
        """
        return -np.maximum(log_lengthscales - np.log(self.span), 0)
