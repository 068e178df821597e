"""Which solver serves a kernel and its inputs.

Each is imported only when it is used, so that a config can be checked without loading LLVM.
"""

import numpy as np

from fitlimits.gp.kernels import KERNELS
from fitlimits.gp.solvers.interface import Solver


def solver_for(kernel: str, y: np.ndarray, x: np.ndarray | None, spacing: float = 1.0) -> Solver:
    """Return the fastest solver for `y` at `x`, both datasets × points, or on an even grid.

    The values of x and y play no part, so a dataset's fit never depends on the other datasets.
    """
    entry = KERNELS[kernel]
    if entry.states:
        from fitlimits.gp.solvers.kalman import Kalman

        return Kalman(entry, y, spacing * np.arange(y.shape[1]) if x is None else x)
    if x is None:
        from fitlimits.gp.solvers.levinson import Levinson

        return Levinson(entry, y, spacing)
    from fitlimits.gp.solvers.cholesky import Cholesky

    return Cholesky(entry, y, x[..., None])


def max_points(kernel: str, even: bool) -> int:
    """Return the longest dataset whose every prefix is fitted in a few seconds."""
    return 2000 if even or KERNELS[kernel].states else 500
