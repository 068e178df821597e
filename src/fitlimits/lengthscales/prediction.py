"""The posterior predictive distribution of the noise-free function.

At one position of one model, with β and σ integrated out, it is Student's t about the kriging
mean. Those distributions are mixed over a stratified sample of the models and their positions.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, softmax, stdtrit

from fitlimits.lengthscales.priors import RATIO_PRIOR
from fitlimits.lengthscales.readings import Readings
from fitlimits.lengthscales.selection import Candidate, probabilities
from fitlimits.lengthscales.surfaces import MARGINAL, Surface

UNCERTAIN_NOISE = 100  # up to so many points the noise is sampled too, and not taken at its mean
BLOCK = 10_000  # new points whose mixture is in memory at once
GOLDEN, SILVER = (5**0.5 - 1) / 2, 2**0.5 - 1  # their multiples, modulo 1, are evenly spread


class Forecast(NamedTuple):
    """The function's predictive mean, sd and central 95% band, and the band of a new reading.

    Each has the shape (new points,).
    """

    mean: np.ndarray
    sd: np.ndarray
    low: np.ndarray
    high: np.ndarray
    reading_low: np.ndarray
    reading_high: np.ndarray


def stratified_draws(models: list[Candidate], n: int) -> list[Candidate]:
    """Return the models with equally weighted draws as their positions, by systematic resampling.

    A longer series, of `n` points, has a narrower posterior and dearer draws, so it gets fewer.
    """
    count = 128 if n <= 30 else 48 if n <= 300 else 8
    weights = [p * model.weights for p, model in zip(probabilities(models), models, strict=True)]
    copies = np.diff(np.rint(count * np.concatenate(weights).cumsum()), prepend=0).astype(int)
    each = zip(models, np.split(copies, np.cumsum([*map(len, weights)])[:-1]), strict=True)
    return [replace(m, positions=m.positions.repeat(own, axis=1)) for m, own in each if own.any()]


def forecast(data: Readings, sample: list[Candidate], x_new: np.ndarray) -> Forecast:
    """Return the predictive distribution at `x_new` (new points, columns)."""
    parts = []
    for block in np.split(x_new, range(BLOCK, len(x_new), BLOCK)):
        components = [each for draws in sample for each in _components(data, draws, block)]
        centre, scale, noise, freedom = (np.array(part) for part in zip(*components, strict=True))
        freedom = freedom[:, None]
        # With two degrees of freedom or fewer, t has no finite variance, so three are assumed.
        variance = scale**2 / (1 - 2 / freedom.clip(3))
        scales = scale, np.hypot(scale, noise[:, None])
        ends = [
            _quantile(centre, own, freedom, level) for own in scales for level in (0.025, 0.975)
        ]
        parts.append([centre.mean(0), np.sqrt(variance.mean(0) + centre.var(0)), *ends])
    return Forecast(*np.hstack(parts))


def _components(
    data: Readings, draws: Candidate, x_new: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, float, float]]:
    """Yield the centre, scale, noise's scale and degrees of freedom of Student's t at each draw.

    Where the points have known errors, a new reading is taken to have their root mean square too.
    """
    surface = Surface(data, draws.kernel, data.basis(draws.mean))
    basis_new, term = data.basis(draws.mean, x_new), draws.mean.term
    chance = basis_new[:, -1].copy()
    n, terms = surface.basis.shape
    # Known errors fix σ at each position, which makes the distribution Gaussian.
    freedom, inflation = (n - terms, n / (n - terms)) if data.errors is None else (1e6, 1.0)
    for number, position in enumerate(draws.positions.T, 1):
        if n <= UNCERTAIN_NOISE and data.x.shape[1] == 1:  # in several, the draw has its own
            position = _with_sampled_noise(surface, position, number)
        if term and term.kind == "two levels":  # each draw takes one of them
            basis_new[:, -1] = chance > number * SILVER % 1
        fitted = surface.fitted(position)
        centre, variance = fitted.predict(data.y, x_new, basis_new)
        noise = fitted.process.noise_sd**2 + (0 if data.errors is None else (data.errors**2).mean())
        yield centre, np.sqrt(inflation * variance).clip(1e-12), (inflation * noise) ** 0.5, freedom


def _with_sampled_noise(surface: Surface, position: np.ndarray, number: int) -> np.ndarray:
    """Return the position with its noise drawn from the posterior at these lengthscales.

    The draw inverts the distribution function on a grid. Its `number` sets the quantile and shifts
    the grid, so that successive draws are evenly spread and no random numbers are needed.
    """
    level, shift = number * GOLDEN % 1, number * SILVER % 1
    axes = [RATIO_PRIOR[0] + np.ptp(RATIO_PRIOR) * (np.arange(30) + shift) / 30]
    if surface.errors is not None:
        low, high = (position[-2] + np.array([-1, 1]) * (0.25 + 4 / surface.n**0.5)).clip(0)
        axes.insert(0, low + (high - low) * (np.arange(6) + shift) / 6)
    trials = np.repeat(position[:, None], np.prod([len(axis) for axis in axes]), axis=1)
    trials[-len(axes) :] = np.reshape(np.meshgrid(*axes), (len(axes), -1))
    values = surface.at(trials)[MARGINAL, :, 0]
    return trials[:, np.searchsorted(softmax(values).cumsum()[:-1], level)]


def _quantile(
    centre: np.ndarray, scale: np.ndarray, freedom: np.ndarray, level: float
) -> np.ndarray:
    """Return a quantile of the mixture of (components, new points), by bisection."""
    each = centre + scale * stdtrit(freedom, level)
    low, high = each.min(0), each.max(0)
    for _ in range(12):
        middle = (low + high) / 2
        t = (middle - centre) / scale
        # Wallace's (1959) normal deviate of t is far quicker than `stdtr`, and as good here.
        z = np.sqrt(freedom * np.log1p(t**2 / freedom)) * (8 * freedom + 1) / (8 * freedom + 3)
        below = ndtr(np.copysign(z, t)).mean(0) < level
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    return (low + high) / 2
