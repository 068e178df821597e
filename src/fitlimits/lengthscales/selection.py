"""Weigh the kernels and means by their evidence, choose one model, and average over them all.

A model's evidence is its likelihood integrated over all its parameters, so the ratio of two is a
Bayes factor. The simplest model, RBF about a constant, is kept unless another beats it by a margin.
The interval comes from the average of all the posteriors (Bayesian model averaging), on the scale
of the half distance, which means the same under every kernel.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import softmax

from fitlimits.gp.kernels import KERNELS
from fitlimits.lengthscales.fitting import best_positions, scan
from fitlimits.lengthscales.grids import normalised
from fitlimits.lengthscales.means import Alternative, Mean, residuals
from fitlimits.lengthscales.posterior import Histogram, posterior
from fitlimits.lengthscales.sampler import sample_posterior
from fitlimits.lengthscales.surfaces import Surface, SurfaceOfMeans

# The log Bayes factor that each departure from the simplest model needs in order to be chosen.
# A rougher kernel needs more: it can stand in for noise, a line or a cycle, and so fits almost any
# series tolerably over much of the prior's range.
KERNEL_MARGINS = {"rbf": 0.0, "matern52": 2.0, "matern32": 2.5, "matern12": 3.5}
LINE_MARGIN, CYCLE_MARGIN, ALTERNATIVE_MARGIN = 1.5, 2.5, 3.0
PRIOR_ODDS = 1 / 6  # of each departure, in the average over models
LOWER_TAILS = np.linspace(0.0025, 0.0475, 19)  # what a 95% interval may leave out below it
# Of a basis with columns of unit length. Below it, the coefficients would lie far outside their
# prior, and BᵀC⁻¹B may lose all its digits.
LEAST_SINGULAR_VALUE = 0.01
HOPELESS = 12  # a model this far behind in log evidence has no weight worth computing
STARTS = 7  # for maximum likelihood in several columns; with that for no signal, they fill 8 lanes


class Readings(NamedTuple):
    """A series: `x` (points, columns) in order, `y` (points,), and any known `errors` (points,)."""

    x: np.ndarray
    y: np.ndarray
    errors: np.ndarray | None = None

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

    def surface(self, kernel: str, mean: Mean) -> Surface:
        """Return the likelihood under one model."""
        return Surface(self.x, self.y[None], kernel, self.basis(mean), self.errors)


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
    def margin(self) -> float:
        """Return the sum of the margins for this model's departures from the simplest."""
        margins = LINE_MARGIN, CYCLE_MARGIN, ALTERNATIVE_MARGIN
        return KERNEL_MARGINS.get(self.kernel, 0.0) + float(self.departures @ margins)

    @property
    def departures(self) -> np.ndarray:
        """Return whether the mean has a line, a cycle and a further term, as 0 or 1 for each."""
        mean = self.mean
        return np.array([mean.line, bool(mean.cycle), isinstance(mean, Alternative)], int)


def candidates(
    data: Readings, kernels: list[str], means: Sequence[Mean], rng: np.random.Generator
) -> list[Candidate]:
    """Return each pair of a kernel and a mean that has a chance. List `kernels` smoothest first."""
    if data.x.shape[1] > 1:
        return list(_sampled(data, kernels, means, rng))
    middle = [kernel for kernel in kernels if kernel in ("matern52", "matern32")] or kernels
    found = {kernel: list(_scanned(data, kernel, means)) for kernel in middle}
    best = [max(each.log_evidence for each in models) for models in found.values()]
    # The evidence is taken to have one peak along the order of smoothness. So if it falls steeply
    # from one middle kernel to the other, the extreme kernel on that side need not be fitted.
    towards_smooth = best[0] - best[-1]
    for kernel, lead in (kernels[0], towards_smooth), (kernels[-1], -towards_smooth):
        if kernel not in found and lead > -HOPELESS:
            found[kernel] = list(_scanned(data, kernel, means))
    return [each for models in found.values() for each in models]


def _scanned(data: Readings, kernel: str, means: Sequence[Mean]) -> Iterator[Candidate]:
    """Integrate over one lengthscale, on a grid that all the means share."""
    bases = [data.basis(mean) for mean in means]
    shared = scan(SurfaceOfMeans(data.x, data.y, kernel, bases, data.errors))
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
    log_priors = np.array([mean.log_prior(data.x, data.y) for mean in means])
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


def choose(models: list[Candidate], n: int) -> Candidate:
    """Return the model whose log evidence, less its margin at `n` points, is highest."""
    return max(models, key=lambda model: model.log_evidence - model.margin * margin_scale(n))


def margin_scale(n: int) -> float:
    """Return the factor on the margins at `n` points. On few, the priors sway the evidence."""
    return 1 + 15 / n


def probabilities(models: list[Candidate], kernel_odds: float = PRIOR_ODDS) -> np.ndarray:
    """Return the models' posterior probabilities, if each Matérn kernel has these prior odds.

    The prior odds are milder than the margins, so a model widens the interval and the forecast
    before it is clear enough to be chosen.
    """
    priors = [kernel_odds ** (m.kernel != "rbf") * PRIOR_ODDS ** m.departures.sum() for m in models]
    return softmax([model.log_evidence for model in models] + np.log(priors))


def averaged_interval(models: list[Candidate]) -> np.ndarray:
    """Return the shortest 95% interval of each column's log half distance, as (columns, 2).

    The rough kernels give the average a long upper tail, which a central interval would follow.
    """
    shifts, ends = np.log([half_distance(model.kernel) for model in models]), []
    for marginals in zip(*(model.marginals for model in models), strict=True):
        pairs = list(zip(marginals, shifts, strict=True))
        points = np.unique(np.concatenate([each.edges + shift for each, shift in pairs]))
        cdf = probabilities(models) @ [each.cdf(points - shift) for each, shift in pairs]
        low, high = np.interp([LOWER_TAILS, LOWER_TAILS + 0.95], cdf, points)
        shortest = (high - low).argmin()
        ends.append([low[shortest], high[shortest]])
    return np.array(ends)


@cache
def half_distance(kernel: str) -> float:
    """Return the distance, in lengthscales, at which the kernel's correlation falls to ½."""
    return brentq(lambda r: KERNELS[kernel].correlation(np.array(r * r)) - 0.5, 1e-6, 100)
