"""Fit every prefix of every dataset: the sweep of the main study."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fitlimits.errors import InputError
from fitlimits.gp.global_fit import fit_globally
from fitlimits.gp.kernels import KERNELS, Kernel, as_kernel
from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import LENGTHSCALE_BOUNDS, RATIO_BOUNDS, STATUSES
from fitlimits.gp.solvers.choice import max_points, solver_for
from fitlimits.gp.solvers.interface import Solver

BLOCK = 20_000  # fits that ascend together; few enough that their state stays in cache


def fit_prefixes(
    y: ArrayLike,
    *,
    lengthscale: float,
    signal_sd: float,
    noise_sd: float,
    spacing: float = 1.0,
    lengthscale_bounds: tuple[float, float] = LENGTHSCALE_BOUNDS,
    kernel: str | Kernel = "rbf",
    x: ArrayLike | None = None,
    known: Collection[str] = (),
    sizes: Collection[int] | None = None,
    separate: bool = False,
    highest: bool = False,
) -> pd.DataFrame:
    """Fit a zero-mean process to the first n points of each dataset, for every n.

    Each fit is a local ascent of the marginal likelihood, on one thread.

    Args:
        y: The values, datasets × points.
        lengthscale: Where each ascent starts, in the unit of the inputs.
        signal_sd: Likewise, in the unit of y.
        noise_sd: Likewise.
        spacing: The gap between inputs, if there is no `x`.
        lengthscale_bounds: A fit that runs away is reported at one of these.
        kernel: "rbf", "matern12", "matern32", "matern52", or a kernel made by `kernel_from`.
        x: The inputs: points, datasets × points, or datasets × points × dimensions. They may
            repeat and be in any order; a prefix is the first n as given.
        known: Which of "signal_sd" and "noise_sd" stay at their given values.
        sizes: The n at which to fit, if not at every one.
        separate: Fit a lengthscale for each dimension, in place of one that they share.
        highest: Also ascend from the peaks of a grid, and keep the highest maximum.

    Returns:
        One row for each dataset (numbered from 0) and n, with log_lengthscale, log_signal_sd,
        log_noise_sd, log_likelihood and status. A fit that finds only noise has the status
        `no_signal` and no lengthscale, so its log_lengthscale is NaN. Separate lengthscales are in
        log_lengthscale_1 and so on, and log_lengthscale is their mean.
    """
    kernel = as_kernel(kernel)
    data = np.ascontiguousarray(np.atleast_2d(_numbers("y", y)))
    _check_model(lengthscale, signal_sd, noise_sd, spacing, lengthscale_bounds)
    inputs = None if x is None else _inputs(x, data.shape, spacing, lengthscale_bounds)
    _check_data(data, max_points(kernel, x is None, 1 if inputs is None else inputs.shape[2]))
    sds = _known_sds(known, {"signal_sd": signal_sd, "noise_sd": noise_sd}, data)
    datasets, points = data.shape
    fitted = _sizes(sizes, points)
    scales = inputs.shape[2] if separate and inputs is not None else 1
    start = np.log([*[lengthscale] * scales, noise_sd / signal_sd])
    if kernel == KERNELS["rbf"] and x is None:
        guess = _inverse_information(lengthscale / spacing, noise_sd / signal_sd, points)
    else:  # each point adds about the same information, whatever the unit of x
        guess = np.eye(len(start))[..., None] / (1 + np.arange(points) / 5)
    # Repeated inputs, a known sd or a rough kernel can make a plateau anywhere. In the paper's
    # setting a fit is doubtful only if it starts on one, which is the same for every dataset.
    doubtful = np.ones(points, dtype=bool)
    if kernel == KERNELS["rbf"] and x is None and not sds:
        solver = solver_for(kernel, data[:1], None, spacing)
        doubtful[fitted - 1] = Likelihood(solver, np.zeros_like(fitted), fitted).is_flat(start)
    step, blocks = max(1, BLOCK // len(fitted)), []
    for first in range(0, datasets, step):
        block_x = None if inputs is None else inputs[first : first + step]
        solver = solver_for(kernel, data[first : first + step], block_x, spacing)
        options = start, guess, lengthscale_bounds, sds, doubtful, highest
        blocks.append(
            _fit_block(solver, _spans(block_x, spacing, solver.y.shape), fitted, *options)
        )
    columns = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    columns["status"] = pd.array(STATUSES, dtype="str").take(columns["status"])
    dataset, n = np.arange(datasets).repeat(len(fitted)), np.tile(fitted, datasets)
    return pd.DataFrame({"dataset": dataset, "n": n, **columns})


def each_lengthscale(logs: np.ndarray) -> dict[str, np.ndarray]:
    """Return a table's columns for separate log lengthscales (dimensions × fits); none for one."""
    return {f"log_lengthscale_{k}": own for k, own in enumerate(logs, 1) if len(logs) > 1}


def _spans(x: np.ndarray | None, spacing: float, shape: tuple[int, ...]) -> np.ndarray:
    """Return the largest range of any input over the first n points, as datasets × points."""
    if x is None:
        return np.broadcast_to(spacing * np.arange(shape[1]), shape)
    return (np.maximum.accumulate(x, axis=1) - np.minimum.accumulate(x, axis=1)).max(axis=2)


def _sizes(sizes: Collection[int] | None, points: int) -> np.ndarray:
    every = np.arange(1, points + 1)
    if sizes is not None and not (len(sizes) and set(sizes) <= set(every)):
        raise InputError(f"sizes must be one or more whole numbers from 1 to {points}")
    return every if sizes is None else every[np.isin(every, list(sizes))]


def _numbers(name: str, values: ArrayLike) -> np.ndarray:
    """Return the values as floats, refusing dates, which would pass as nanoseconds."""
    try:
        if np.asarray(values).dtype.kind not in "mMc":
            return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        pass
    raise InputError(f"{name} must hold real numbers, and as many for each dataset")


def _check_model(
    lengthscale: float,
    signal_sd: float,
    noise_sd: float,
    spacing: float,
    bounds: tuple[float, float],
) -> None:
    if not all(0 < value < np.inf for value in (signal_sd, noise_sd, spacing, *bounds)):
        raise InputError("signal_sd, noise_sd, spacing and lengthscale_bounds must be positive")
    if not bounds[0] < lengthscale < bounds[1]:
        raise InputError(f"lengthscale must lie inside lengthscale_bounds, {bounds}")
    if not RATIO_BOUNDS[0] < noise_sd / signal_sd < RATIO_BOUNDS[1]:
        raise InputError(f"noise_sd / signal_sd must lie inside {RATIO_BOUNDS}")


def _check_data(data: np.ndarray, most: int) -> None:
    if data.ndim != 2 or not data.size or data.shape[1] > most:
        raise InputError(
            f"y must be datasets × points, with 1 to {most} points for this kernel and these inputs"
        )
    if not np.isfinite(data).all():
        raise InputError("y holds a missing or infinite value")
    if not (np.abs(data[:, 0]) > 1e-100).all() or np.abs(data).max() > 1e100:
        raise InputError(
            "a dataset starts with 0, where the likelihood has no maximum, "
            "or its scale is outside 1e-100 to 1e100"
        )


def _inputs(
    x: ArrayLike, shape: tuple[int, ...], spacing: float, bounds: tuple[float, float]
) -> np.ndarray:
    inputs = _numbers("x", x)
    if spacing != 1:
        raise InputError("give x or spacing, not both")
    if inputs.shape[:2] not in (shape, shape[1:]) or inputs.ndim > 3 or not inputs.size:
        raise InputError(
            f"x has shape {inputs.shape}. To match y it must be {shape[1:]} or {shape}, or the "
            "latter followed by the dimensions"
        )
    if not (np.abs(inputs) < 1e100).all():
        raise InputError("x holds a missing or infinite value, or one beyond 1e100")
    if bounds[0] < 1e-100:
        raise InputError("with x, lengthscale_bounds must start at 1e-100 or above")
    return inputs if inputs.ndim == 3 else np.broadcast_to(inputs, shape)[..., None]


def _known_sds(known: Collection[str], sds: dict[str, float], data: np.ndarray) -> dict[str, float]:
    names = {known} if isinstance(known, str) else set(known)
    if not names <= set(sds):
        raise InputError(f"known is {known!r}. It may hold signal_sd, noise_sd or both")
    sizes = np.abs(data).max(axis=1)
    for name in sorted(names):
        if not sizes.max() / 1e20 < sds[name] < sizes.min() * 1e20:
            raise InputError(f"the known {name} and a dataset differ in scale by more than 1e20")
    return {name: float(sds[name]) for name in names}


def _inverse_information(lengthscale: float, ratio: float, points: int) -> np.ndarray:
    """Return Whittle's approximation to the RBF's inverse Fisher information, 2 × 2 × points.

    It starts BFGS at each n, and saves about two evaluations in every fit. `lengthscale` is in
    steps of the grid, and `ratio` is noise_sd / signal_sd.
    """
    frequency = np.linspace(0, np.pi, 1024)
    aliases = (lengthscale * (frequency + 2 * np.pi * np.arange(-3, 4)[:, None])) ** 2
    power = np.sqrt(2 * np.pi) * lengthscale * np.exp(-aliases / 2)
    spectrum = power.sum(0) + ratio**2
    derivatives = np.stack([(power * (1 - aliases)).sum(0), np.full(1024, 2 * ratio**2)]) / spectrum
    information = np.cov(derivatives) / 2 * np.arange(points)[:, None, None] + np.eye(2)
    return np.linalg.inv(information).transpose(1, 2, 0)


def _fit_block(
    solver: Solver,
    spans: np.ndarray,
    sizes: np.ndarray,
    start: np.ndarray,
    guess: np.ndarray,
    bounds: tuple[float, float],
    known: dict[str, float],
    doubtful: np.ndarray,
    highest: bool,
) -> dict[str, np.ndarray]:
    """Fit the solver's datasets at these `sizes`; return the table's columns, by dataset and n.

    `spans` is as `_spans` returns it. `guess` (parameters × parameters × points) and `doubtful`
    (points,) have an entry for each n; see `Likelihood.fit`.
    """
    datasets = len(solver.y)
    # Problems run through the datasets for each n in turn, so that SIMD lanes finish together.
    n, dataset = sizes.repeat(datasets), np.tile(np.arange(datasets), len(sizes))
    one_input = spans[dataset, n - 1] == 0  # such points say nothing of a lengthscale
    likelihood = Likelihood(solver, dataset, n, **known)
    found = likelihood.fit(start, guess.take(n - 1, axis=-1), bounds, doubtful[n - 1] & ~one_input)
    if highest:
        found = fit_globally(likelihood, found, spans[dataset, n - 1], bounds)
    fits, signal_variance = found
    too_few = one_input if known else one_input | (n <= 2)
    unidentified = too_few & (fits.status == STATUSES.index("ok"))
    log_signal_sd = np.log(signal_variance) / 2
    columns = {
        "log_lengthscale": fits.position[:-1].mean(0),
        "log_signal_sd": log_signal_sd,
        "log_noise_sd": log_signal_sd + fits.position[-1],
        "log_likelihood": fits.value,
        "status": np.where(unidentified, STATUSES.index("unidentified"), fits.status),
        **each_lengthscale(fits.position[:-1]),
    }
    return {name: column.reshape(-1, datasets).T.ravel() for name, column in columns.items()}
