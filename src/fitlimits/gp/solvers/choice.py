"""The one place that decides which solver serves a kernel and its inputs.

Each is imported only when it is used, so that a config can be checked without loading LLVM.
"""

import numpy as np

from fitlimits.gp.kernels import Kernel, as_kernel
from fitlimits.gp.solvers.interface import SeriesSolver, Solver

SHORT = 300  # the most points of a series in one dimension for which the whole matrix is used


def solver_for(
    kernel: str | Kernel,
    y: np.ndarray,
    x: np.ndarray | None = None,
    spacing: float = 1.0,
    basis: np.ndarray | None = None,
) -> Solver:
    """Return the fastest solver of the likelihood and its gradient.

    The choice depends on the arguments' shapes and never on the numbers in x or y. So a dataset
    gets the same solver, and the same fit, whichever other datasets come with it.

    Args:
        kernel: A kernel, or its name.
        y: The values, datasets × points.
        x: The inputs, datasets × points × dimensions, or points × dimensions if all datasets share
            them. None stands for an even grid.
        spacing: The gap of that grid.
        basis: Points × terms. The mean is then the best combination of its columns, and not zero.
    """
    kernel, zero_mean = as_kernel(kernel), basis is None or not basis.size
    inputs = spacing * np.arange(y.shape[1])[:, None] if x is None else x
    if zero_mean and kernel.states and inputs.shape[-1] == 1:
        from fitlimits.gp.solvers.kalman import Kalman

        return Kalman(kernel, y, inputs[..., 0])
    if zero_mean and x is None:
        from fitlimits.gp.solvers.levinson import Levinson

        return Levinson(kernel, y, spacing)
    from fitlimits.gp.solvers.cholesky import Cholesky

    return Cholesky(kernel, y, inputs, basis)


def series_solver_for(
    kernel: str | Kernel, x: np.ndarray, errors: np.ndarray, basis: np.ndarray, held: bool = False
) -> SeriesSolver:
    """Return the fastest solver for series that share their inputs. See `SeriesSolver`.

    `held` says that a search will keep the shares of known and further noise fixed.
    """
    kernel = as_kernel(kernel)
    if x.shape[1] > 1:
        from fitlimits.gp.solvers.scattered import Scattered

        return Scattered(kernel, x, errors, basis)
    # With known errors, the dense solver needs a new eigendecomposition for each level of extra
    # noise, where otherwise one serves them all. So the Kalman filter takes over at a sixth of the
    # usual length, and the banded solver, which is slower than the filter, at a third.
    short = SHORT // (6 if kernel.states else 3) if errors.any() and not held else SHORT
    if len(x) <= short:
        from fitlimits.gp.solvers.dense import Dense

        return Dense(kernel, x, errors, basis)
    if kernel.states:
        from fitlimits.gp.solvers.filtered import Filtered

        return Filtered(kernel, x, errors, basis)
    from fitlimits.gp.solvers.banded import Banded

    return Banded(kernel, x, errors, basis)


def max_points(kernel: str | Kernel, even: bool, dimensions: int = 1) -> int:
    """Return the longest dataset whose every prefix is fitted in a few seconds."""
    return 2000 if even or (as_kernel(kernel).states and dimensions == 1) else 500
