"""The posterior in several x columns, by sequential Monte Carlo (Del Moral, Doucet and Jasra 2006).

A particle is a kernel and a position. The particles are drawn from the prior, and the
likelihood is raised by steps from the power 0 to 1. At each step they are
weighted, resampled and moved by Metropolis's rule. The product of the mean weights is the evidence,
up to a factor that depends on x alone. The means of the model share each factorisation, so they are
summed over and need no sampling.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from fitlimits.lengthscales.priors import DESIGN_RATIO_PRIOR
from fitlimits.lengthscales.surfaces import SurfaceOfMeans

# The number of particles is EFFORT / (points × columns), within these limits, to bound the time.
EFFORT, PARTICLES = 25_000, (32, 128)
KEPT_SWEEPS = 8  # at the full likelihood, whose particles together are the sample
LEAST_STEP = 0.05  # of a proposal, so that particles that have become equal can part


def sample_posterior(
    surfaces: Sequence[SurfaceOfMeans], log_priors: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Sample one series' posterior, with equal prior odds for the kernels and for the means.

    Args:
        surfaces: The likelihood under each kernel, from smooth to rough.
        log_priors: The log prior density of each mean's coefficients, (means,).
        rng: The source of the draws.

    Returns:
        For each of some equally weighted draws: its kernel's number, its position, and under each
        mean the profile log likelihood and the log of the draw's share of that model's evidence.
    """
    particles, power, log_evidence = _Particles(surfaces, log_priors, rng), 0.0, 0.0
    while power < 1:
        values = particles.log_likelihood
        step = _next_step(values, 1 - power)
        log_evidence += np.logaddexp.reduce(step * values) - np.log(len(values))
        particles.resample(softmax(step * values))
        particles.sweep(power := power + step)
    kept = []
    for _ in range(KEPT_SWEEPS):
        particles.sweep(1.0)
        profile, marginal = particles.by_mean
        shares = marginal - np.logaddexp.reduce(marginal, axis=1, keepdims=True)
        kept.append([particles.kernels, particles.positions, profile, shares])
    kernels, positions, profile, shares = map(np.concatenate, zip(*kept, strict=True))
    log_total = log_evidence + np.log(len(surfaces) / len(kernels))
    return kernels, positions, profile, shares + log_total


def _next_step(values: np.ndarray, most: float) -> float:
    """Return the largest rise in the power that leaves half the particles as effective sample."""
    steps = most * 0.8 ** np.arange(120)
    weights = np.exp(np.outer(steps, values - values.max()))
    enough = weights.sum(1) ** 2 / (weights**2).sum(1) > np.isfinite(values).sum() / 2
    return float(steps[enough.argmax()])


class _Particles:
    """The `kernels` (particles,) and `positions` (particles, parameters), with their likelihoods.

    `by_mean` is the profile and the marginal log likelihood, (2, particles, means).
    """

    def __init__(
        self, surfaces: Sequence[SurfaceOfMeans], log_priors: np.ndarray, rng: np.random.Generator
    ) -> None:
        self._surfaces, self._log_priors, self._rng = surfaces, log_priors, rng
        first = surfaces[0]
        self._ranges, self._columns, noise = first.ranges, first.x.shape[1], [DESIGN_RATIO_PRIOR]
        if first.errors is not None:  # some may be a thirtieth of the typical one
            noise = [np.array([0, first.excesses()[-1]]), DESIGN_RATIO_PRIOR + np.log([30, 1])]
        self._low, self._high = np.vstack([self._ranges.support, *noise]).T
        count = int(np.clip(EFFORT / (self._ranges.settings * self._columns), *PARTICLES))
        self.kernels = np.arange(count) % len(surfaces)
        self.positions = rng.uniform(self._low, self._high, (count, len(self._low)))
        self.positions[:, : self._columns] = self._ranges.draw(count, rng)
        self.by_mean = self._evaluate(self.kernels, self.positions)

    @property
    def log_likelihood(self) -> np.ndarray:
        """Return each particle's marginal log likelihood, summed over the means."""
        return np.logaddexp.reduce(self.by_mean[1], axis=1)

    def resample(self, weights: np.ndarray) -> None:
        """Copy the particles in proportion to their weights, by systematic resampling."""
        levels = (np.arange(len(weights)) + self._rng.random()) / len(weights)
        kept = np.searchsorted(weights.cumsum()[:-1], levels)
        self.kernels, self.positions = self.kernels[kept], self.positions[kept]
        self.by_mean = self.by_mean[:, kept]

    def sweep(self, power: float) -> None:
        """Propose a change in each parameter alone, then in all together, and then in the kernel.

        The joint step is along the difference of two particles (ter Braak 2006), and so follows the
        ridge on which longer lengthscales go with a larger signal.
        """
        rng, (count, size) = self._rng, self.positions.shape
        steps = 2 * (self.positions.std(0) + LEAST_STEP) * rng.laplace(0, 0.7, (count, size))
        for unit in np.eye(size):
            self._propose(self.kernels, steps * unit, power)
        one, other = self.positions[rng.integers(count, size=(2, count))]
        self._propose(self.kernels, (one - other) * 1.5 / np.sqrt(size), power)
        # A rougher kernel fits at longer lengthscales and with a larger signal.
        rougher, stretch = rng.choice([-1, 1], count), rng.normal(0.4, 0.3, count)
        steps = np.outer(rougher * stretch, np.arange(size) < self._columns)
        steps[:, -1] = -rougher * stretch * rng.random(count)
        neighbours = self.kernels + rougher
        exists = (neighbours >= 0) & (neighbours < len(self._surfaces))
        self._propose(np.where(exists, neighbours, self.kernels), steps * exists[:, None], power)

    def _propose(self, kernels: np.ndarray, steps: np.ndarray, power: float) -> None:
        """Accept or reject a symmetric proposal for each particle.

        The prior decides first (delayed acceptance), which spares the likelihood of many.
        """
        trial, chances = self.positions + steps, -self._rng.exponential(size=(2, len(steps)))
        logs = np.array([self.positions, trial])[..., : self._columns]
        before, after = self._ranges.log_prior(logs)
        tried = ((trial >= self._low) & (trial <= self._high)).all(1)
        tried &= steps.any(1) & (chances[0] < after - before)
        if not tried.any():
            return
        by_mean = self.by_mean.copy()
        by_mean[:, tried] = self._evaluate(kernels[tried], trial[tried])
        old, new = np.logaddexp.reduce([self.by_mean[1], by_mean[1]], axis=2)
        accepted = tried & (chances[1] < power * (new - old))
        self.kernels = np.where(accepted, kernels, self.kernels)
        self.positions = np.where(accepted[:, None], trial, self.positions)
        self.by_mean = np.where(accepted[:, None], by_mean, self.by_mean)

    def _evaluate(self, kernels: np.ndarray, positions: np.ndarray) -> np.ndarray:
        """Return `by_mean` for these particles. It is −∞ where rounding leaves C singular."""
        values = np.empty((2, len(kernels), len(self._log_priors)))
        with np.errstate(invalid="ignore", divide="ignore"):
            for kernel in np.unique(kernels):
                own = kernels == kernel
                values[:, own] = self._surfaces[kernel].at(positions[own].T)
        values[1] += self._log_priors
        return np.where(np.isfinite(values), values, -np.inf)
