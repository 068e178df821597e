"""One dataset's lengthscale: the global maximum, the posterior median, and the maximum's bias."""

from dataclasses import dataclass, replace

import numpy as np

from fitlimits.gp.exploration import Nodes, explore_line, explore_space, scout
from fitlimits.gp.local_fit import RATIO_BOUNDS, STATUSES
from fitlimits.gp.priors import RULED_OUT, Reach, quantiles
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.lapack import Datasets, squared_differences
from fitlimits.gp.surfaces import PRIOR_DECADES, peak
from fitlimits.seeds import generator

REPLICATES = 200


@dataclass(frozen=True)
class Estimate:
    """Both fits. Arrays have one entry, or row, for each input column."""

    maximum: GaussianProcess
    log_likelihood: float
    maximum_status: str
    recommended: GaussianProcess
    interval: np.ndarray
    open_ends: np.ndarray  # whether the data fail to rule out the shortest and the longest
    noiseless: bool  # whether the posterior presses against the prior's least noise
    effective_samples: float  # infinite for a grid
    errors: np.ndarray  # of the maximum's log lengthscale, in each bootstrap replicate
    at_limit: np.ndarray  # whether that maximum was at an end of the search
    profile: np.ndarray  # rows of log lengthscales and the profile log likelihood there


def estimate_lengthscale(x: np.ndarray, y: np.ndarray, kernel: str = "rbf") -> Estimate:
    """Fit a process with an unknown constant mean. `x` is points × columns, none constant."""
    data = Datasets(squared_differences(x)[None], y[None], kernel, free_mean=True)
    nodes, reach, rng = Nodes(data), Reach.of(x), generator(0, "lengthscale")
    if x.shape[1] == 1:
        points, weights = explore_line(nodes, reach)
        position, value, status = _maximise(nodes, reach)
    else:
        scout(nodes, reach, rng)
        points, weights = explore_space(nodes, reach, _maximise(nodes, reach)[0][:-1], rng)
        position, value, status = _maximise(nodes, reach)

    shortest, longest = _open_ends(points, weights, reach).T
    ends = np.array([quantiles(column, weights, [0.025, 0.5, 0.975]) for column in points.T])
    profile = np.column_stack([nodes.points, nodes.profile])
    nodes.add(ends[None, :, 1], keep=True)
    ratio = nodes.kept[-1].spectra.slices(data.y, free_mean=True).mean_ratio
    recommended = data.process(np.append(ends[:, 1], ratio))
    refits = _bootstrap(nodes, reach, x, recommended, rng)
    return Estimate(
        maximum=data.process(position),
        log_likelihood=value,
        maximum_status=status,
        recommended=recommended,
        interval=np.exp(ends[:, ::2]),
        open_ends=np.column_stack([shortest, longest | (ends[:, 2] > reach.plausible[:, 1])]),
        noiseless=bool(ratio.item() < np.log(1.5 * 10.0 ** PRIOR_DECADES[0])),
        effective_samples=np.inf if x.shape[1] == 1 else 1 / (weights**2).sum(),
        errors=refits - ends[:, 1:2],
        at_limit=(refits < reach.search[:, :1] + 1e-6) | (refits > reach.search[:, 1:] - 1e-6),
        profile=profile,
    )


def _maximise(nodes: Nodes, reach: Reach) -> tuple[np.ndarray, float, str]:
    """Ascend from the best nodes, and from white noise; return the highest end."""
    n, columns = nodes.data.y.shape[1], nodes.points.shape[1]
    best = np.argsort(-nodes.profile, kind="stable")[: 1 if columns == 1 else 24 if n <= 100 else 4]
    starts = np.column_stack([nodes.points, nodes.best_ratio])[best]
    starts = np.vstack([np.append(reach.search[:, 0], np.log(RATIO_BOUNDS[1])), starts])
    data = replace(nodes.data, y=np.repeat(nodes.data.y, len(starts), axis=0))
    fits = data.fit(starts.T, np.exp(reach.search))
    winner = np.flatnonzero(fits.value > fits.value.max() - 1e-6)[0]
    return fits.position[:, winner], float(fits.value[winner]), STATUSES[fits.status[winner]]


def _open_ends(points: np.ndarray, weights: np.ndarray, reach: Reach) -> np.ndarray:
    """Compare each column's likelihood near half a spacing, and at 3 to 10 spans, with its peak."""
    edges = np.hstack([reach.plausible, reach.between(0.6, 10)])
    rows = []
    for column, log_prior, (low, high, above_low, above_high) in zip(
        points.T, reach.log_prior(points).T, edges, strict=True
    ):
        mass = np.where(column < above_high, weights * np.exp(-log_prior), 0)
        if weights[column > above_high].sum() > 0.5:  # most of the posterior is longer still
            rows.append([False, True])
            continue
        mass /= mass.sum()
        top = 0.54 / max(np.ptp(quantiles(column, mass, [0.25, 0.75])), 1e-9)  # as for a Gaussian
        shortest = mass[column < above_low].sum() / (above_low - low)
        longest = mass[column > high].sum()
        rows.append(
            [shortest > RULED_OUT * top, longest > min(0.5, RULED_OUT * top * (above_high - high))]
        )
    return np.array(rows)


def _bootstrap(
    nodes: Nodes, reach: Reach, x: np.ndarray, truth: GaussianProcess, rng: np.random.Generator
) -> np.ndarray:
    """Draw from `truth` at the same inputs; return each maximum's log lengthscales."""
    n, columns = x.shape
    count = REPLICATES if columns == 1 or n <= 100 else REPLICATES // 5
    y = truth.sample(x, rng, count)
    data = replace(nodes.data, y=y - y.mean(1, keepdims=True))
    points = np.vstack([kept.points for kept in nodes.kept])
    profiles = np.vstack([kept.spectra.profile(data.y, free_mean=True) for kept in nodes.kept])
    if columns == 1:
        grid, order = np.unique(points[:-1, 0], return_index=True)
        best, value = peak(grid, profiles[order].T)
        return np.where(value > data.white_noise() + 1e-4, best, reach.search[0, 0])[None]
    ratio = np.full(count, np.log(truth.noise_sd / truth.signal_sd))
    fits = data.fit(np.vstack([points[profiles.argmax(0)].T, ratio]), np.exp(reach.search))
    return fits.position[:-1]
