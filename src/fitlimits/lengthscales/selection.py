"""One posterior over the kernels, the means and their parameters.

A model's evidence is its likelihood integrated over all its parameters. Times its prior odds, that
is its posterior weight. Lengthscales are averaged over the models (Bayesian model averaging) on the
scale of the half distance, which means the same under every kernel.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, product

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from fitlimits.gp.kernels import DAMPED, as_kernel
from fitlimits.lengthscales.fitting import scan
from fitlimits.lengthscales.grids import normalised
from fitlimits.lengthscales.means import Mean
from fitlimits.lengthscales.posterior import Histogram, posterior
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.sampler import sample_posterior
from fitlimits.lengthscales.surfaces import PROFILE, SurfaceOfMeans, mean_positions

PRIOR_ODDS = 1 / 10  # of each departure from RBF about a constant: another kernel, or a term
LONGEST_DAMPED = 1 / 6  # of the span: the lengthscale at which a damped cycle is seen about once
HOPELESS = 12  # a model this far behind in log evidence has no weight worth computing
STARTS = 7  # for maximum likelihood in several columns; with that for no signal, they fill 8 lanes


@dataclass(frozen=True)
class Candidate:
    """One model, with its evidence and its posterior.

    Attributes:
        marginals: The posterior of each x column's log lengthscale.
        positions: The nodes of a grid with their mean noise, or a sample: (parameters, nodes).
        profile: The profile log likelihood at each node.
        weights: Each node's posterior probability.
        starts: Positions from which to maximise the likelihood, (parameters, starts).
    """

    kernel: str
    mean: Mean
    log_evidence: float
    marginals: list[Histogram]
    positions: np.ndarray
    profile: np.ndarray
    weights: np.ndarray
    starts: np.ndarray

    @property
    def log_weight(self) -> float:
        """Return the log of the evidence times the prior odds against RBF about a constant."""
        share = 1 / len(DAMPED) if self.kernel in DAMPED else 1  # the dampings make one kernel
        odds = share * PRIOR_ODDS ** ((self.kernel != "rbf") + self.mean.departures)
        return self.log_evidence + np.log(odds)


def candidates(
    data: Readings, kernels: list[str], means: Sequence[Mean], rng: np.random.Generator
) -> list[Candidate]:
    """Return each pair of a kernel and a mean that has a chance.

    List `kernels` smoothest first, and then any of `DAMPED` in their order.
    """
    if data.x.shape[1] > 1:
        return list(_sampled(data, kernels, means, rng))
    plain, support = [name for name in kernels if name not in DAMPED], data.ranges.support[0]
    ends = support if len(kernels) > 1 else None  # a given kernel is scanned wherever ML looks
    middle = [kernel for kernel in plain if kernel in ("matern52", "matern32")] or plain
    found = {kernel: list(_scanned(data, kernel, means, ends)) for kernel in middle}

    def evidence(kernel: str) -> np.ndarray:
        return np.array([model.log_evidence for model in found[kernel]])

    # The evidence is taken to have one peak along the order of smoothness. So if it falls steeply
    # from one middle kernel to the other, the extreme kernel on that side need not be fitted.
    if len(plain) > 1:
        towards_smooth = evidence(middle[0]).max() - evidence(middle[-1]).max()
        for kernel, lead in (plain[0], towards_smooth), (plain[-1], -towards_smooth):
            if kernel not in found and lead > -HOPELESS:
                found[kernel] = list(_scanned(data, kernel, means, ends))
        support = support.clip(None, np.log(LONGEST_DAMPED * np.ptp(data.x)))
    # The same holds along the dampings, which start from Matérn 3/2, a critically damped cycle.
    before = evidence("matern32") if plain[1:] else -np.inf
    for kernel in kernels[len(plain) :]:
        if means and np.ptp(support):
            found[kernel] = list(_scanned(data, kernel, means, support))
            rising = evidence(kernel) > before
            means, before = list(compress(means, rising)), evidence(kernel)[rising]
    return [each for models in found.values() for each in models]


def _scanned(
    data: Readings, kernel: str, means: Sequence[Mean], ends: np.ndarray | None
) -> Iterator[Candidate]:
    """Integrate over one log lengthscale, on a grid between the `ends` that all the means share."""
    shared = scan(SurfaceOfMeans(data, kernel, means), ends)
    (edges, weights), log_evidence = posterior(shared)
    starts, owners = shared.starts()
    grid = shared.grid
    nearest = grid.nearest((edges[1:] + edges[:-1]) / 2)
    for number, mean in enumerate(means):
        yield Candidate(
            kernel,
            mean,
            log_evidence[number] + data.log_prior(mean),
            [Histogram(edges, weights[:, [number]])],
            mean_positions(grid.nodes, grid.slices[..., number]),
            grid.slices[PROFILE, :, number],
            np.bincount(nearest, weights[:, number], len(grid.nodes)),
            starts[:, owners == number],
        )


def _sampled(
    data: Readings, kernels: list[str], means: Sequence[Mean], rng: np.random.Generator
) -> Iterator[Candidate]:
    """Sample several lengthscales, and share out the draws among the models."""
    surfaces, columns = [SurfaceOfMeans(data, kernel, means) for kernel in kernels], data.x.shape[1]
    log_priors = np.array([data.log_prior(mean) for mean in means])
    numbers, positions, profiles, log_shares = sample_posterior(surfaces, log_priors, rng)
    for kernel, number in product(np.unique(numbers), range(len(means))):
        own = numbers == kernel
        drawn, profile = positions[own].T, profiles[own, number]
        weights, evidence = normalised(log_shares[own, number])
        marginals = [Histogram.of(column, weights) for column in drawn[:columns]]
        starts = drawn[:, np.argsort(-profile)[: 8 * STARTS : 8]]
        model = kernels[kernel], means[number], float(evidence)
        yield Candidate(*model, marginals, drawn, profile, weights, starts)


def choose(models: list[Candidate]) -> Candidate:
    """Return the most probable model."""
    return max(models, key=lambda model: model.log_weight)


def probabilities(models: list[Candidate]) -> np.ndarray:
    """Return the models' posterior probabilities."""
    return softmax([model.log_weight for model in models])


def widened(model: Candidate, dispersion: float) -> Candidate:
    """Return the model as if its log likelihood were divided by `dispersion`.

    That divides its log evidence, and stretches its posterior about the median by the square root.
    """
    marginals = []
    for each in model.marginals:
        median = each.quantiles((0.5,)).item()
        marginals.append(Histogram(median + dispersion**0.5 * (each.edges - median), each.weights))
    return replace(model, log_evidence=model.log_evidence / dispersion, marginals=marginals)


def averaged(models: list[Candidate], kernel: str) -> list[Histogram]:
    """Return each column's posterior over all the models, in log lengthscales of this `kernel`."""
    chances, averages = probabilities(models), []
    shifts = np.log([half_distance(model.kernel) / half_distance(kernel) for model in models])
    for marginals in zip(*(model.marginals for model in models), strict=True):
        moved = [
            Histogram(h.edges + by, h.weights) for h, by in zip(marginals, shifts, strict=True)
        ]
        edges = np.unique(np.concatenate([each.edges for each in moved]))
        cdf = chances @ [each.cdf(edges[1:]) for each in moved]
        averages.append(Histogram(edges, np.diff(cdf, prepend=0).clip(0)[:, None]))
    return averages


@cache
def half_distance(kernel: str) -> float:
    """Return the distance, in lengthscales, at which the correlation first falls to ½."""
    return brentq(lambda r: as_kernel(kernel).correlation(np.array(r * r)) - 0.5, 1e-6, 3)
