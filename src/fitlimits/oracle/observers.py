"""Simulated observers: how an internal variable v becomes a probability μ of answering 1."""

from dataclasses import dataclass

import numpy as np

from fitlimits.oracle.deviance import expected_deviance
from fitlimits.oracle.links import Link, as_link


@dataclass(frozen=True)
class Observer:
    """An observer who answers 1 with probability μ = lapse/2 + (1 − lapse)·link(v + bias).

    The internal variable v comes from one of two equally likely stimulus categories, without and
    with the signal: v ~ ½·N(−a, sigma²) + ½·N(a, (sd_ratio·sigma)²).

    Attributes:
        link: The psychometric function, or the name of a built-in one.
        lapse: The share of trials on which the observer guesses.
        a: Half the distance between the categories' means.
        sigma: The standard deviation of v without the signal.
        bias: The shift of the criterion towards answering 1.
        sd_ratio: The standard deviation of v with the signal, over that without.
    """

    link: str | Link
    lapse: float
    a: float
    sigma: float
    bias: float
    sd_ratio: float = 1.0

    def categories(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the means and the sds of v, each of shape (2, 1): without the signal, and with."""
        return self.a * np.array([[-1], [1]]), self.sigma * np.array([[1], [self.sd_ratio]])

    def probability(self, v: np.ndarray) -> np.ndarray:
        """Return μ at each value of the internal variable, in the shape of `v`."""
        return self.lapse / 2 + (1 - self.lapse) * as_link(self.link).function(v + self.bias)

    def draw(self, stimuli: int, rng: np.random.Generator) -> np.ndarray:
        """Return μ for this many new random stimuli, with shape (stimuli,)."""
        (centres, sds), signal = self.categories(), rng.choice(2, stimuli)
        return self.probability(rng.normal(centres[signal, 0], sds[signal, 0]))

    def expected_deviance(self) -> float:
        """Return the oracle's exact expected deviance on one trial, 2·E[H(μ)]."""
        mu, weights = self.quadrature()
        return float((weights * expected_deviance(mu)).sum())

    def quadrature(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the distribution of μ as the nodes and weights of a Gauss-Legendre rule.

        Both have shape (2, nodes), with row 0 for category −a and row 1 for +a. The weights add up
        to 1, so E[f(μ)] is `(weights * f(nodes)).sum()`.
        """
        centres, sds = self.categories()
        # The rule is composite. Its panels span ±9 sd, with more where the link is steep.
        turning = np.clip((as_link(self.link).knots - self.bias - centres) / sds, -9, 9)
        edges = np.sort(np.hstack([np.tile(_GAUSSIAN_EDGES, (2, 1)), turning]))
        half_width = np.diff(edges)[..., None] / 2
        z = edges[:, :-1, None] + half_width * (1 + _NODES)
        weights = half_width * _WEIGHTS * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / 2
        return self.probability(centres + sds * z.reshape(2, -1)), weights.reshape(2, -1)


_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_GAUSSIAN_EDGES = np.linspace(-9, 9, 13)
