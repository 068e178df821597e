"""How the likelihood bends, which guides a search's last steps and bounds a fit's precision."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitlimits.human_kernel.conditional import NOBODY, Likelihood

_STEP, _FLATTEST = 1e-3, 1e-4


@dataclass(frozen=True)
class Curvature:
    """The likelihood around its maximum.

    Each column of `axes` is a step in the position of one standard error, along a principal axis.
    `covariance` is that of the position, kept short where the likelihood is flat. `nearby` has the
    parameters a small step ahead in each coordinate of the position, and then a step behind.
    """

    axes: np.ndarray
    covariance: np.ndarray
    nearby: np.ndarray

    @classmethod
    def at(cls, position: np.ndarray, likelihood: Likelihood, left_out: int = NOBODY) -> Self:
        """Measure it by central differences of the gradient."""
        steps = _STEP * np.hstack([np.eye(len(position)), -np.eye(len(position))])
        everywhere = np.full(2 * len(position), left_out)
        _, gradients, nearby = likelihood(position[:, None] + steps, everywhere)
        hessian = _derivative(gradients)
        bends, directions = np.linalg.eigh(-(hessian + hessian.T) / 2)
        axes = directions / np.sqrt(np.maximum(abs(bends), _FLATTEST))
        return cls(axes, directions / np.maximum(abs(bends), 1) @ directions.T, nearby)

    def error(self, values: np.ndarray) -> float:
        """Return the standard error of a quantity that has these values at the `nearby` points."""
        return float(np.linalg.norm(_derivative(values) @ self.axes))


def _derivative(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.subtract(*np.split(values, 2, axis=-1)) / (2 * _STEP))
