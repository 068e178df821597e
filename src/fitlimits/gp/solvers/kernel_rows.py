"""Evaluate a kernel inside a compiled solver: as machine code if possible, and else by NumPy."""

from functools import cache, partial
from typing import Any

import numpy as np

from fitlimits.gp.kernels import FAR, KERNELS, PROBES, Kernel
from fitlimits.jit.arrays import Rows, call_python
from fitlimits.jit.batches import run
from fitlimits.jit.lanes import Lanes, where
from fitlimits.jit.tracing import Index, loop


def fill_kernel(
    kernel: Kernel, values: Rows, slopes: Rows, count: Index, used: Lanes | None = None
) -> None:
    """Replace the first `count` `values`, which are r², by k(r²), and write the kernel's `slopes`.

    In the lanes that are not `used`, the correlations become 0.
    """
    if not (compiled := compiles(kernel)):
        call_python(partial(_fill_by_numpy, kernel), [values, slopes], count)
    for j in loop(0, count):
        value, slopes[j] = _evaluate(kernel, values[j]) if compiled else (values[j], slopes[j])
        values[j] = value if used is None else where(used, value, 0.0)


@cache
def compiles(kernel: Kernel) -> bool:
    """Say whether the compiler can follow the kernel's function, and gets NumPy's values."""
    if kernel in KERNELS.values():
        return True

    def body(problem: Rows, result: Rows, _: Rows) -> None:
        result[0] = kernel.correlation(problem[0])

    try:
        compiled = run(body, (), [PROBES], [], results=1)[0]
    except Exception:  # a user's function may fail in any way on what is no array
        return False
    return bool(np.allclose(compiled, kernel.correlation(PROBES), rtol=0, atol=1e-13))


def _evaluate(kernel: Kernel, r2: Any) -> tuple[Any, Any]:
    near = r2 < FAR
    r2 = np.where(near, r2, FAR)
    return kernel.correlation(r2), np.where(near, kernel.slope(r2), 0.0)


def _fill_by_numpy(kernel: Kernel, values: np.ndarray, slopes: np.ndarray) -> None:
    values[:], slopes[:] = _evaluate(kernel, values)
