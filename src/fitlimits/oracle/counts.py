"""All that the oracle's estimates need from the data: how many stimuli had each outcome."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import gammaln, xlog1py, xlogy

MAX_PASSES = 2000


@dataclass(frozen=True)
class Counts:
    """A frequency table of binomial outcomes. Each array has shape (outcomes,).

    ``stimuli[i]`` stimuli were shown ``passes[i]`` times and answered 1 ``positives[i]`` times.
    Outcomes that no stimulus had are left out.
    """

    passes: np.ndarray
    positives: np.ndarray
    stimuli: np.ndarray

    @classmethod
    def tally(cls, passes: np.ndarray, positives: np.ndarray) -> Self:
        """Count the outcomes in two integer arrays with one entry for each stimulus."""
        base = passes.max() + 1
        outcomes, stimuli = np.unique(passes * base + positives, return_counts=True)
        return cls(outcomes // base, outcomes % base, stimuli)

    @property
    def trials(self) -> int:
        return round(float(self.passes @ self.stimuli))


def binomial(passes: int | np.ndarray, positives: np.ndarray, mu: np.ndarray) -> np.ndarray:
    """Return the probability of each number of `positives` (rows) at each μ (columns)."""
    ones, zeros = positives[:, None], (passes - positives)[:, None]
    ways = gammaln(ones + zeros + 1) - gammaln(ones + 1) - gammaln(zeros + 1)
    return np.exp(ways + xlogy(ones, mu) + xlog1py(zeros, -mu))
