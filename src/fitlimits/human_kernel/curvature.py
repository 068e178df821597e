"""The Hessian of the log likelihood, which starts the last ascent and gives standard errors."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitlimits.human_kernel.conditional import NOBODY, ConditionalLikelihood

_STEP = 1e-3  # of the central differences
_LEAST_EIGENVALUE = 1e-4


@dataclass(frozen=True)
class Curvature:
    """The observed information, −H = VΛVᵀ, at a position with d coordinates.

    Attributes:
        axes: V·|Λ|^−½, d × d. Each column is one standard error along a principal axis.
        covariance: V·max(|Λ|, 1)⁻¹·Vᵀ, d × d. The floor keeps a Newton step short where the
            likelihood is flat.
        nearby: Parameters × 2d: the parameters a small step ahead in each coordinate of the
            position, and then a small step behind.
    """

    axes: np.ndarray
    covariance: np.ndarray
    nearby: np.ndarray

    @classmethod
    def at(
        cls, position: np.ndarray, likelihood: ConditionalLikelihood, left_out: int = NOBODY
    ) -> Self:
        """Compute it by central differences of the gradient, without the block `left_out`."""
        steps = _STEP * np.hstack([np.eye(len(position)), -np.eye(len(position))])
        everywhere = np.full(2 * len(position), left_out)
        _, gradients, nearby = likelihood(position[:, None] + steps, everywhere)
        hessian = _derivative(gradients)
        eigenvalues, vectors = np.linalg.eigh(-(hessian + hessian.T) / 2)
        axes = vectors / np.sqrt(np.maximum(abs(eigenvalues), _LEAST_EIGENVALUE))
        return cls(axes, vectors / np.maximum(abs(eigenvalues), 1) @ vectors.T, nearby)

    def error(self, values: np.ndarray) -> float:
        """Return the delta method's standard error of a quantity, given its 2d `nearby` values."""
        return float(np.linalg.norm(_derivative(values) @ self.axes))


def _derivative(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.subtract(*np.split(values, 2, axis=-1)) / (2 * _STEP))
