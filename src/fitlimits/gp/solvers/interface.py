"""What every solver computes, for C = k + ratio²·I, where ratio is noise_sd / signal_sd."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fitlimits.gp.kernels import Kernel


class Terms(NamedTuple):
    """yᵀC⁻¹y and log det C, with problems on the last axis.

    The slopes have a row for each log lengthscale, and a last one for the log ratio.
    """

    quadratic: np.ndarray
    log_determinant: np.ndarray
    quadratic_slopes: np.ndarray
    log_determinant_slopes: np.ndarray


@dataclass
class Solver(ABC):
    """A way to compute Terms for the first points of the datasets in `y` (datasets × points)."""

    kernel: Kernel
    y: np.ndarray

    def terms(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> Terms:
        """Solve problem i: ``y[dataset[i], :n[i]]`` at ``lengthscales[:, i]`` and ``ratio[i]``.

        Any order gives the same numbers, and sorted by n is fastest.
        """
        datasets, points = self.y.shape
        if ((dataset < 0) | (dataset >= datasets) | (n < 1) | (n > points)).any():
            raise IndexError("a problem lies outside the datasets")
        rows = self._rows(dataset, n, lengthscales, ratio)
        return Terms(rows[0], rows[1], rows[2::2], rows[3::2])

    @abstractmethod
    def _rows(
        self, dataset: np.ndarray, n: np.ndarray, lengthscales: np.ndarray, ratio: np.ndarray
    ) -> np.ndarray:
        """Return pairs of rows: the two terms, then their slopes in each parameter."""
