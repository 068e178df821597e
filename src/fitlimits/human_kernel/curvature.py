"""How the likelihood bends, which guides a search's last steps and bounds a fit's precision."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fitlimits.human_kernel.conditional import NOBODY, Likelihood

_STEP, _FLATTEST = 1e-3, 1e-4


@dataclass(frozen=True)
class Curvature:
    """The likelihood around its maximum.

    Each column of `axes` is a step in the parameters of one standard error, along a principal axis.
    `covariance` is that of the position, kept short where the likelihood is flat.
    """

    axes: np.ndarray
    covariance: np.ndarray

    @classmethod
    def at(cls, position: np.ndarray, likelihood: Likelihood, left_out: int = NOBODY) -> Self:
        """Measure it by central differences of the gradient."""
        steps = _STEP * np.hstack([np.eye(len(position)), -np.eye(len(position))])
        _, *found = likelihood(position[:, None] + steps, np.full(2 * len(position), left_out))
        hessian, jacobian = (
            np.nan_to_num(np.subtract(*np.hsplit(rows, 2)) / (2 * _STEP)) for rows in found
        )
        bends, directions = np.linalg.eigh(-(hessian + hessian.T) / 2)
        axes = jacobian @ directions / np.sqrt(np.maximum(abs(bends), _FLATTEST))
        return cls(axes, directions / np.maximum(abs(bends), 1) @ directions.T)
