"""One series' lengthscale: the global maximum, the posterior median, and the maximum's bias."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import qmc

from fitlimits.gp.fitting import highest_maximum, scan
from fitlimits.gp.local_fit import RATIO_BOUNDS
from fitlimits.gp.posterior import Posterior, posterior, sample_posterior
from fitlimits.gp.priors import RATIO_PRIOR, RULED_OUT, Ranges
from fitlimits.gp.process import GaussianProcess
from fitlimits.gp.solvers.lapack import Datasets
from fitlimits.gp.surfaces import Surface
from fitlimits.seeds import generator

REPLICATES = 200


@dataclass(frozen=True)
class SeriesFit:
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


def fit_series(x: np.ndarray, y: np.ndarray, kernel: str = "rbf") -> SeriesFit:
    """Fit a process with an unknown constant mean. `x` is points × columns, none constant."""
    surface, (n, columns), rng = Surface(x, y[None], kernel), x.shape, generator(0, "lengthscale")
    ranges, data = surface.ranges, Datasets(surface.squares[None], y[None], kernel, free_mean=True)
    if columns == 1:
        line = scan(surface)
        nodes, slices = line.nodes[:, None], line.slices
    else:
        nodes = qmc.scale(qmc.Sobol(columns, rng=rng).random(128), *ranges.plausible.T)
        slices = surface.slices(nodes)
    best = np.argsort(-slices.profile[:, 0])[: 1 if columns == 1 else 24 if n <= 100 else 4]
    white_noise = np.append(ranges.search[:, 0], np.log(RATIO_BOUNDS[1]))
    starts = np.vstack([white_noise, np.hstack([nodes, slices.best_ratio])[best]])
    maximum = highest_maximum(data, starts.T, ranges, tie=1e-6)
    if columns == 1:
        posteriors, effective = [posterior(line)], np.inf
    else:
        points, weights = sample_posterior(surface, np.log(maximum.process.lengthscale), rng)
        effective, orders = 1 / (weights**2).sum(), points.argsort(0).T
        edges = np.sort(np.vstack([points, points.min(0)]), axis=0).T
        posteriors = [Posterior(e, weights[o, None]) for e, o in zip(edges, orders, strict=True)]
        likely = points[np.argsort(-weights)[:4]]
        starts = np.vstack([starts, np.hstack([likely, surface.slices(likely).best_ratio])])
        maximum = highest_maximum(data, starts.T, ranges, tie=1e-6)

    ends = np.array([each.quantiles()[:, 0] for each in posteriors])
    ratio = surface.slices(ends[None, :, 1]).mean_ratio.item()
    recommended = data.process(np.append(ends[:, 1], ratio))
    draws = recommended.sample(x, rng, REPLICATES if columns == 1 or n <= 100 else REPLICATES // 5)
    replicates = Surface(x, draws - draws.mean(1, keepdims=True), kernel)
    if columns == 1:
        refits = scan(replicates).maximum()[0][None]
    else:  # ascend from each replicate's best node
        tried = np.vstack([nodes, ends[:, 1]])
        start = np.c_[tried[replicates.slices(tried).profile.argmax(0)], [ratio] * len(draws)]
        refits = replace(data, y=replicates.y).fit(start.T, np.exp(ranges.search)).position[:-1]
    return SeriesFit(
        *maximum,
        recommended=recommended,
        interval=np.exp(ends[:, ::2]),
        open_ends=np.array([_open_ends(p, Ranges.of(x[:, [i]])) for i, p in enumerate(posteriors)]),
        noiseless=bool(ratio < RATIO_PRIOR[0] + np.log(1.5)),
        effective_samples=effective,
        errors=refits - ends[:, 1:2],
        at_limit=(refits < ranges.search[:, :1] + 1e-6) | (refits > ranges.search[:, 1:] - 1e-6),
        profile=np.hstack([nodes, slices.profile]),
    )


def _open_ends(posterior: Posterior, ranges: Ranges) -> tuple[bool, bool]:
    """Compare a column's likelihood near half a spacing, and at 3 to 10 spans, with its peak."""
    (low, high), (above_low, above_high) = ranges.plausible[0], ranges.between(0.6, 10)[0]
    points, weights = posterior.centres, posterior.weights[:, 0]
    if weights[points > above_high].sum() > 0.5:  # most of the posterior is longer still
        return False, True
    mass = np.where(points < above_high, weights * np.exp(-ranges.log_prior(points)), 0)
    mass /= mass.sum()
    first, third = Posterior(posterior.edges, mass[:, None]).quantiles((0.25, 0.75))
    top = 0.54 / max((third - first).item(), 1e-9)  # as for a Gaussian
    short = np.interp(above_low, posterior.edges[1:], mass.cumsum(), left=0) / (above_low - low)
    long = mass[points > high].sum() > min(0.5, RULED_OUT * top * (above_high - high))
    return short > RULED_OUT * top, long or weights[points > high].sum() > 0.025
