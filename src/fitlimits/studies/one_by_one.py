"""Call an estimator, such as a user's own, on one dataset at a time, and check what it returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fitlimits.errors import InputError

Estimator = Callable[[np.ndarray, np.ndarray, dict[str, float]], Any]


def estimator_from(function: Estimator, _: str) -> Estimator:
    """Return a user's function as it is. Only a call on data can check it."""
    return function


def each_fit(
    estimator: Estimator,
    name: str,
    datasets: range,
    x: np.ndarray,
    y: np.ndarray,
    sizes: Sequence[int],
    truth: Mapping[str, float],
) -> np.ndarray:
    """Return the lengthscales of each dataset's first n points, datasets × sizes × dimensions.

    `x` is datasets × points × dimensions and `y` datasets × points. The estimator gets copies, so
    it cannot change them. Raises InputError, with the dataset's number and n, if it fails or
    returns anything but positive numbers or NaN.
    """
    dimensions = x.shape[2]
    estimates = np.empty((len(y), len(sizes), dimensions))
    for row, dataset in enumerate(datasets):
        for column, n in enumerate(sizes):
            try:
                answer = estimator(x[row, :n].copy(), y[row, :n].copy(), dict(truth))
            except (Exception, SystemExit) as error:
                fault = f"failed with {type(error).__name__}: {error}"
            else:
                if (values := _lengthscales(answer, dimensions)) is not None:
                    estimates[row, column] = values
                    continue
                each = f", or {dimensions} of them" * (dimensions > 1)
                fault = (
                    f"returned {answer!r:.80}. It must return a finite, positive length-scale"
                    f"{each}, or NaN for none"
                )
            raise InputError(f"On dataset {dataset} at n = {n}, the estimator {name} {fault}.")
    return estimates


def _lengthscales(answer: Any, dimensions: int) -> float | np.ndarray | None:
    if isinstance(answer, float):  # the usual case, without NumPy's overhead
        return None if answer <= 0 or answer == np.inf else answer
    try:
        values = np.ravel(answer)
    except (TypeError, ValueError):
        return None
    if values.dtype.kind not in "fiu" or len(values) not in (1, dimensions):
        return None
    return values if np.isnan(values).all() or ((values > 0) & (values < np.inf)).all() else None
