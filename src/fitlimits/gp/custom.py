"""Make a `Kernel` from a user's own function of r², after checking that it is one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitlimits.errors import InputError
from fitlimits.gp.kernels import FAR, PROBES, Kernel, squared_distances

STEP = 2e-3  # in log r², of the central differences; their error is then about 1e-12
POINTS = 120  # of each design whose correlation matrix is tested
NEGATIVE = -1e-9  # an eigenvalue below this is no rounding, and could outweigh the least noise


def kernel_from(
    function: Callable[[Any], Any], name: str | None = None, dimensions: int = 1
) -> Kernel:
    """Return the stationary kernel whose correlation is `function`.

    Its derivative is taken numerically. The solvers compile a function that keeps to arithmetic,
    `np.where` and NumPy's common elementwise functions; any other gives the same fits more slowly.

    Args:
        function: Maps an array of r² = (distance / lengthscale)² to the correlations, elementwise.
        name: What messages call it. The default is the function's own name.
        dimensions: The most input dimensions in which it will be used. A function can be positive
            definite on a line and not in a plane.

    Raises:
        InputError: If it is not vectorised, not finite, not 1 at r² = 0, or not positive definite
            on a set of test designs. Nothing is compiled to find out.
    """
    correlation = _Correlation(function)
    try:
        _check_values(correlation)
        for count in sorted({1, dimensions}):
            _check_positive_definite(correlation, count)
    except _NoKernelError as error:
        name = name or getattr(function, "__name__", repr(function))
        raise InputError(f"The kernel {name} {error}") from error.__cause__
    return Kernel(correlation, _Slope(correlation))


@dataclass(frozen=True)
class _Correlation:
    """The user's function, called on a copy of r² that is clipped to the range that was checked."""

    function: Callable[[Any], Any]

    def __call__(self, r2: Any) -> Any:
        with np.errstate(all="ignore"):  # np.where also computes the branch that it drops
            return self.function(np.minimum(r2, FAR))


@dataclass(frozen=True)
class _Slope:
    """−2·dk/d(r²), by fourth-order central differences in log r². It is 0 at r² = 0."""

    correlation: _Correlation

    def __call__(self, r2: Any) -> Any:
        near, far = (
            self.correlation(r2 * np.exp(step)) - self.correlation(r2 * np.exp(-step))
            for step in (STEP, 2 * STEP)
        )
        return (far - 8 * near) / (6 * STEP * np.maximum(r2, 1e-300))


class _NoKernelError(Exception):
    """Why a function is no kernel, as the rest of a sentence that starts with its name."""


def _values(correlation: _Correlation, r2: np.ndarray) -> np.ndarray:
    advice = "It must take a NumPy array of r² and return an array of correlations of that shape."
    try:
        values = correlation(r2)
    except Exception as error:
        raise _NoKernelError(
            f"failed with {type(error).__name__}: {error}. {advice} "
            "Use np.exp for math.exp, and np.where for `if`."
        ) from error
    if not isinstance(values, np.ndarray) or values.shape != r2.shape:
        raise _NoKernelError(f"did not return one value for each r². {advice}")
    if values.dtype != float:
        raise _NoKernelError(f"returned {values.dtype} values. They must be float64.")
    if not np.isfinite(values).all():
        first = np.isfinite(values).argmin()
        raise _NoKernelError(
            f"is {values.flat[first]} at r² = {r2.flat[first]:g}. "
            f"It must be finite from 0 to {FAR:g}; np.where can supply a limit."
        )
    return values


def _check_values(correlation: _Correlation) -> None:
    values = _values(correlation, PROBES)
    if abs(values[0] - 1) > 1e-12:
        raise _NoKernelError(
            f"is {values[0]:.13g} at r² = 0. It must be 1 there: signal_sd sets the scale."
        )
    if (np.abs(values) > 1 + 1e-12).any():
        worst = (np.abs(values) > 1 + 1e-12).argmax()
        raise _NoKernelError(
            f"is {values[worst]:.13g} at r² = {PROBES[worst]:g}. A correlation lies from -1 to 1."
        )
    if np.ptp(values[1:]) < 1e-6:
        raise _NoKernelError("is the same at every distance, so it has no lengthscale to fit.")
    some = slice(200, 100, -1)
    if not np.allclose(_values(correlation, PROBES[None, some]), values[some], rtol=0, atol=1e-13):
        raise _NoKernelError(
            "must be elementwise: each correlation may depend on its own r² alone."
        )


def _check_positive_definite(correlation: _Correlation, dimensions: int) -> None:
    """Test the matrices of a regular grid and of irregular points, over a range of lengthscales."""
    side = max(2, round(POINTS ** (1 / dimensions)))
    grid = np.arange(POINTS)[:, None] // side ** np.arange(min(dimensions, 7)) % side
    scattered = side * (np.arange(POINTS * dimensions) ** 2 * np.sqrt(2) % 1).reshape(POINTS, -1)
    for x in grid, scattered:
        for lengthscale in np.geomspace(0.1, 300, 18):
            matrix = _values(correlation, squared_distances(x, x, lengthscale))
            if (least := np.linalg.eigvalsh(matrix)[0]) < NEGATIVE:
                space = "on a line" if dimensions == 1 else f"in {dimensions} dimensions"
                raise _NoKernelError(
                    f"is not positive definite {space}, so no process has it: the correlation "
                    f"matrix of {POINTS} points had the eigenvalue {least:.2g}."
                )
