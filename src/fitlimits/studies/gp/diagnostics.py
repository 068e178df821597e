"""Closer looks at small n: the role of the bounds, the likelihood's shape, and degeneracy."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular
from scipy.special import softmax

from fitlimits.gp.process import GaussianProcess
from fitlimits.studies.gp.simulation import Sweep
from fitlimits.studies.gp.summary import summarise

PRIOR_REACH = 5  # true lengthscales; a likelihood has "mass" only within a finite range


def diagnostic_tables(
    sweep: Sweep,
    datasets: int,
    profile_n: int,
    sizes: Sequence[int],
    other_bounds: Sequence[tuple[float, float]],
) -> dict[str, pd.DataFrame]:
    """Return the four tables, by name. The arguments are the keys of `gp.diagnostics`."""
    data = sweep.draw(range(datasets), max(*sizes, profile_n))
    few, bounds = data[:, :profile_n], [sweep.lengthscale_bounds, *other_bounds]
    modes = modes_table(few, sweep.truth)
    return {
        "bound_sensitivity": bound_sensitivity(sweep, data, bounds, sizes),
        "modes": modes,
        "profile": profile_table(few, sweep.truth, modes),
        "degeneracy": degeneracy_table(few, sweep.truth),
    }


def bound_sensitivity(
    sweep: Sweep, data: np.ndarray, bounds: Sequence[tuple[float, float]], sizes: Sequence[int]
) -> pd.DataFrame:
    """Refit at the given sizes under each pair of bounds that holds the starting lengthscale."""
    tables = []
    for high, low in sorted({(high, low) for low, high in bounds}):
        if low < sweep.lengthscale < high:
            fits = replace(sweep, lengthscale_bounds=(low, high)).fit(data[:, : max(sizes)])
            table = summarise(fits[fits["n"].isin(sizes)])
            table.insert(0, "upper_bound", high)
            table.insert(0, "lower_bound", low)
            tables.append(table)
    return pd.concat(tables)


def _profiles(data: np.ndarray, truth: GaussianProcess, lengthscales: np.ndarray) -> np.ndarray:
    """Return log likelihoods (lengthscales × datasets), with both sds at their true values."""
    x = np.arange(data.shape[1])
    rows = []
    for lengthscale in lengthscales:
        factor = replace(truth, lengthscale=lengthscale).factor(x)
        z = solve_triangular(factor, data.T, lower=True)
        rows.append(-(z**2).sum(0) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(factor)).sum())
    return np.array(rows)


def modes_table(data: np.ndarray, truth: GaussianProcess) -> pd.DataFrame:
    """Return each dataset's best lengthscale, and the share of its likelihood left of that.

    The search covers e⁻⁶ to e⁶ times the truth in steps of 1%, and the share is over lengthscales
    from 0 to PRIOR_REACH times the truth.
    """
    grid = truth.lengthscale * np.exp(np.linspace(-6, 6, 1200))
    modes = grid[_profiles(data, truth, grid).argmax(0)]
    even = truth.lengthscale * PRIOR_REACH * (np.arange(500) + 0.5) / 500
    mass = softmax(_profiles(data, truth, even), axis=0)
    left = np.where(even[:, None] < modes, mass, 0).sum(0)
    return pd.DataFrame({"dataset": np.arange(len(data)), "mode": modes, "mass_left": left})


def profile_table(data: np.ndarray, truth: GaussianProcess, modes: pd.DataFrame) -> pd.DataFrame:
    """Return the likelihood profile of the typical dataset: the one whose mode is the median."""
    typical = modes.sort_values("mode", kind="stable").iloc[(len(modes) - 1) // 2]
    dataset = int(typical["dataset"])
    grid = np.linspace(0, max(PRIOR_REACH * truth.lengthscale, 2 * typical["mode"]), 501)[1:]
    return pd.DataFrame(
        {
            "dataset": dataset,
            "n": data.shape[1],
            "mode": typical["mode"],
            "lengthscale": grid,
            "log_likelihood": _profiles(data[[dataset]], truth, grid)[:, 0],
        }
    )


def degeneracy_table(data: np.ndarray, truth: GaussianProcess) -> pd.DataFrame:
    """Compare K, as its lengthscale grows, with the unconstrained estimate (y − ȳ)(y − ȳ)ᵀ.

    The effective rank is (tr K)² / tr K², and the alignment the mean cosine between the matrices.
    """
    x = np.arange(data.shape[1])
    centred = data - data.mean(1, keepdims=True)
    rank = max(np.linalg.matrix_rank(np.outer(y, y)) for y in centred)
    rows = []
    for lengthscale in truth.lengthscale * 2.0 ** np.arange(-3, 9):
        kernel = replace(truth, lengthscale=lengthscale).covariance(x, x)
        size = np.linalg.norm(kernel)
        cosines = (centred @ kernel * centred).sum(1) / (centred**2).sum(1) / size
        rows.append((lengthscale, (np.trace(kernel) / size) ** 2, cosines.mean(), rank))
    return pd.DataFrame(
        rows, columns=["lengthscale", "effective_rank", "alignment", "estimate_rank"]
    )
