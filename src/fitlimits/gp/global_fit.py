"""The highest maximum of the likelihood that several ascents find, for many problems at once."""

from dataclasses import replace

import numpy as np

from fitlimits.gp.likelihood import Likelihood
from fitlimits.gp.local_fit import LEVEL, LocalFits

NODES = 16  # lengthscales, from a tenth of the span ÷ n to ten spans
RATIOS = np.log([0.01, 0.1, 0.4, 1.5])  # of noise_sd / signal_sd
PEAKS = 3  # of the grid, from which to ascend


def fit_globally(
    likelihood: Likelihood,
    local: tuple[LocalFits, np.ndarray],
    spans: np.ndarray,
    bounds: tuple[float, float],
) -> tuple[LocalFits, np.ndarray]:
    """Improve on the `local` fits by ascents from the highest peaks of a grid.

    `local` and the result are as `Likelihood.fit` returns them. `spans` has the range of each
    problem's inputs. On the grid, all dimensions have the same lengthscale.
    """
    (fits, variance), n = local, likelihood.n
    size, problems = len(fits.position), np.arange(len(n))
    movable, spans = spans > 0, np.where(spans > 0, spans, 1)
    nodes = np.linspace(np.log(spans / n / 10), np.log(10 * spans), NODES).clip(*np.log(bounds))
    fixed = likelihood.signal_sd is not None and likelihood.noise_sd is not None
    ratios = fits.position[-1, :1] if fixed else RATIOS

    def position(node: np.ndarray, ratio: np.ndarray) -> np.ndarray:
        return np.vstack([np.tile(node, (size - 1, 1)), np.broadcast_to(ratio, node.shape)])

    grid = np.array([[likelihood(problems, position(at, r))[0] for r in ratios] for at in nodes])
    profile = np.pad(grid.max(1), [(1, 1), (0, 0)], constant_values=-np.inf)
    is_peak = (profile[1:-1] >= profile[:-2]) & (profile[1:-1] > profile[2:])
    highest = np.argsort(np.where(is_peak, -profile[1:-1], np.inf), axis=0, kind="stable")
    rank, some = np.nonzero(np.take_along_axis(is_peak & movable, highest[:PEAKS], axis=0))
    if not len(some):
        return local
    node = highest[rank, some]
    start = position(nodes[node, some], ratios[grid[node, :, some].argmax(1)])
    guess = np.eye(size)[..., None] / (1 + n[some] / 5)
    own = replace(likelihood, dataset=likelihood.dataset[some], n=n[some])
    other, other_variance = own.fit(start, guess, bounds, np.ones(len(some), dtype=bool))
    kept = fits.position, fits.value, fits.status, variance
    found = other.position, other.value, other.status, other_variance
    for turn in range(PEAKS):
        better = (rank == turn) & (other.value > fits.value[some] + LEVEL)
        for column, new in zip(kept, found, strict=True):
            column[..., some[better]] = new[..., better]
    return fits, variance
