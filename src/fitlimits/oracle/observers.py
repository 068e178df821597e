"""Simulated observers: how an internal variable v becomes a probability μ of answering 1."""

from dataclasses import dataclass

import numpy as np

from fitlimits.oracle.deviance import expected_deviance
from fitlimits.oracle.links import Link, as_link


@dataclass(frozen=True)
class Observer:
    """μ = lapse/2 + (1 − lapse)·link(v + bias), where v ~ ½·N(−a, sigma²) + ½·N(a, sigma²)."""

    link: str | Link
    lapse: float
    a: float
    sigma: float
    bias: float

    def probability(self, v: np.ndarray) -> np.ndarray:
        """Return μ at v."""
        return self.lapse / 2 + (1 - self.lapse) * as_link(self.link).function(v + self.bias)

    def draw(self, stimuli: int, rng: np.random.Generator) -> np.ndarray:
        """Return μ for new random stimuli."""
        return self.probability(rng.normal(rng.choice([-self.a, self.a], stimuli), self.sigma))

    def expected_deviance(self) -> float:
        """Return the oracle's exact expected deviance on one trial."""
        mu, weights = self.law()
        return float((weights * expected_deviance(mu)).sum())

    def law(self) -> tuple[np.ndarray, np.ndarray]:
        """Return p(μ) as quadrature nodes and weights; row 0 is category −a and row 1 is +a."""
        centres = np.array([[-self.a], [self.a]])
        # Panels follow the Gaussian, and crowd where the link turns, however sharp that is.
        turning = np.clip((as_link(self.link).knots - self.bias - centres) / self.sigma, -9, 9)
        edges = np.sort(np.hstack([np.tile(_GAUSSIAN_EDGES, (2, 1)), turning]))
        half_width = np.diff(edges)[..., None] / 2
        z = edges[:, :-1, None] + half_width * (1 + _NODES)
        weights = half_width * _WEIGHTS * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / 2
        return self.probability(centres + self.sigma * z.reshape(2, -1)), weights.reshape(2, -1)


_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_GAUSSIAN_EDGES = np.linspace(-9, 9, 13)
