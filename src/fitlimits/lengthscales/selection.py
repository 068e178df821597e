"""One posterior over the kernels, the means and their parameters.

A model's evidence is its likelihood integrated over all its parameters. Times its prior odds, that
is its posterior weight. Lengthscales are averaged over the models (Bayesian model averaging) on the
scale of the half distance, which means the same under every kernel.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from fitlimits.gp.kernels import DAMPED, as_kernel
from fitlimits.lengthscales.fitting import best_positions, scan
from fitlimits.lengthscales.grids import normalised
from fitlimits.lengthscales.means import Mean, residuals
from fitlimits.lengthscales.posterior import Histogram, posterior
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.sampler import sample_posterior
from fitlimits.lengthscales.surfaces import Surface, SurfaceOfMeans

PRIOR_ODDS = 1 / 10  # of each departure from RBF about a constant: another kernel, or a term
LONGEST_DAMPED = 1 / 6  # of the span: the lengthscale at which a damped cycle is seen about once
# Of a basis with columns of unit length. Below it, the coefficients would lie far outside their
# prior, and BᵀC⁻¹B may lose all its digits.
LEAST_SINGULAR_VALUE = 0.01
HOPELESS = 12  # a model this far behind in log evidence has no weight worth computing
STARTS = 7  # for maximum likelihood in several columns; with that for no signal, they fill 8 lanes


class Readings(NamedTuple):
    """A series: `x` (points, columns) in order, `y` (points,), and any known `errors` (points,).

    `held` is as in `Surface`.
    """

    x: np.ndarray
    y: np.ndarray
    errors: np.ndarray | None = None
    held: float | None = None

    def basis(self, mean: Mean, x: np.ndarray | None = None) -> np.ndarray:
        """Return the mean's basis at the series' own inputs, or at other `x`."""
        return mean.basis(self.x if x is None else x, self.x.mean(0))

    def can_fit(self, mean: Mean) -> bool:
        """Return whether the inputs tell the mean's terms apart, and they leave some of y."""
        basis = self.basis(mean)
        unit = basis / np.linalg.norm(basis, axis=0).clip(1e-300)
        distinct = np.linalg.matrix_rank(unit, tol=LEAST_SINGULAR_VALUE) == basis.shape[1]
        spare = len(basis) - basis.shape[1]
        return bool(distinct and spare > 1 and residuals(basis, self.y).std() > 1e-7)

    def has_room(self, terms: int) -> bool:
        """Return whether a mean of so many terms may be searched for. More fit anything."""
        return 3 * terms < len(self.y)

    def surface(self, kernel: str, mean: Mean) -> Surface:
        """Return the likelihood under one model."""
        return Surface(self.x, self.y[None], kernel, self.basis(mean), self.errors, self.held)


@dataclass(frozen=True)
class Candidate:
    """One model, with its evidence and its posterior.

    Attributes:
        marginals: The posterior of each x column's log lengthscale.
        nodes: The log lengthscales at which the likelihood was evaluated, (nodes, columns).
        slices: What was found there, (parts, nodes).
        weights: Each node's posterior probability.
        starts: Positions from which to maximise the likelihood, (parameters, starts).
    """

    kernel: str
    mean: Mean
    log_evidence: float
    marginals: list[Histogram]
    nodes: np.ndarray
    slices: np.ndarray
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
    plain, support = [name for name in kernels if name not in DAMPED], Ranges.of(data.x).support[0]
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
    bases = [data.basis(mean) for mean in means]
    shared = scan(SurfaceOfMeans(data.x, data.y, kernel, bases, data.errors, data.held), ends)
    (edges, weights), log_evidence = posterior(shared)
    starts, owners = shared.starts()
    grid = shared.grid
    nearest = grid.nearest((edges[1:] + edges[:-1]) / 2)
    for number, mean in enumerate(means):
        yield Candidate(
            kernel,
            mean,
            log_evidence[number] + mean.log_prior(data.x, data.y),
            [Histogram(edges, weights[:, [number]])],
            grid.nodes[:, None],
            grid.slices[..., number],
            np.bincount(nearest, weights[:, number], len(grid.nodes)),
            starts[:, owners == number],
        )


def _sampled(
    data: Readings, kernels: list[str], means: Sequence[Mean], rng: np.random.Generator
) -> Iterator[Candidate]:
    """Sample several lengthscales, and share out the draws among the models."""
    bases, columns = [data.basis(mean) for mean in means], data.x.shape[1]
    surfaces = [SurfaceOfMeans(data.x, data.y, kernel, bases, data.errors) for kernel in kernels]
    heights = np.array([mean.log_prior(data.x, data.y) for mean in means])
    slopes = np.array([mean.line * columns for mean in means])
    further = np.array([basis.shape[1] - 1 for basis in bases]) - slopes
    left = np.array([residuals(data.basis(Mean(mean.line)), data.y).var() for mean in means])

    def log_priors(variance: np.ndarray) -> np.ndarray:
        """Widen a term's prior to the process's `variance`, where that is more than y's own.

        The data then hardly fix the term, and a narrower prior's height would reward it for that.
        """
        wider = [np.log((variance / own).clip(1)) for own in (data.y.var(), left)]
        return heights - (slopes * wider[0] + further * wider[1]) / 2

    sample = sample_posterior(surfaces, log_priors, rng)
    for kernel in np.unique(sample.kernels):
        own = sample.kernels == kernel
        nodes, noise = sample.positions[:columns, own].T, sample.positions[columns:, own]
        for mean, profile, log_shares in zip(
            means, sample.profile[own].T, sample.log_shares[own].T, strict=True
        ):
            weights, log_evidence = normalised(log_shares)
            # A draw has one value of the noise, which stands for both the best and the mean.
            slices = np.vstack([profile, log_shares, noise[::-1].repeat(2, axis=0)])
            yield Candidate(
                kernels[kernel],
                mean,
                float(log_evidence),
                [Histogram.of(column, weights) for column in nodes.T],
                nodes,
                slices,
                weights,
                best_positions(nodes, slices)[:, np.argsort(-profile)[: 8 * STARTS : 8]],
            )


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
        pairs = list(zip(marginals, shifts, strict=True))
        edges = np.unique(np.concatenate([each.edges + shift for each, shift in pairs]))
        cdf = chances @ [each.cdf(edges[1:] - shift) for each, shift in pairs]
        averages.append(Histogram(edges, np.diff(cdf, prepend=0).clip(0)[:, None]))
    return averages


@cache
def half_distance(kernel: str) -> float:
    """Return the distance, in lengthscales, at which the correlation first falls to ½."""
    return brentq(lambda r: as_kernel(kernel).correlation(np.array(r * r)) - 0.5, 1e-6, 3)
