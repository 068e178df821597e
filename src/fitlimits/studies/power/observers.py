"""The observers of the study of power: distributions of μ, each with an imperfect model."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import betaincinv, entr, expit, ndtr, ndtri, rel_entr, softmax

from fitlimits.seeds import generator


@dataclass(frozen=True)
class Population:
    """Equally likely stimuli, with the observer's probabilities `mu` and an `imperfect` model's.

    Both have shape (stimuli, options). If `fixed`, these stimuli are the whole design. Otherwise
    each run draws its own from them.
    """

    mu: np.ndarray
    imperfect: np.ndarray
    fixed: bool = False

    def truth(self, p: np.ndarray) -> dict[str, float]:
        """Return the exact values of what `ceiling` estimates for predictions p, on one trial."""
        gap, oracle = 2 * rel_entr(self.mu, p).sum(1).mean(), 2 * entr(self.mu).sum(1).mean()
        return {
            "variance_share": 1 - ((self.mu - p) ** 2).sum(1).mean() / self.mu.var(0).sum(),
            "gap": gap,
            "share": 1 - gap / (2 * np.log(p.shape[1]) - oracle),
            "oracle": oracle,
        }


def populations(stimuli: int) -> dict[str, Population]:
    """Return the distributions of μ. Only the fixed levels depend on the number of `stimuli`."""
    skewed = betaincinv(0.4, 2, quantiles(2000))
    levels = np.linspace(-3, 3, stimuli)
    return {
        "moderate": partly_seen(expit(log_odds())),
        "extreme": partly_seen(expit(log_odds(0, 5, 2))),
        "biased": partly_seen(expit(log_odds(2.5, 1.5, 0.8))),
        "skewed beta": two_options(skewed, 0.6 * skewed + 0.4 * skewed.mean()),
        "lapses": two_options(np.array([0.05, 0.95]), np.array([0.2, 0.8])),
        "four options": several_options(4),
        "fixed levels": two_options(expit(levels), expit(0.7 * levels + 0.2), fixed=True),
        "probit with lapses": partly_seen(0.03 + 0.94 * ndtr(log_odds())),
    }


def quantiles(count: int) -> np.ndarray:
    """Return the midpoints of so many equal parts of 0 to 1."""
    return (np.arange(count) + 0.5) / count


def log_odds(bias: float = 0, seen: float = 2, hidden: float = 0.8) -> np.ndarray:
    """Return a sum of two normal parts with these sds, on a grid of shape (seen, hidden)."""
    return bias + seen * ndtri(quantiles(400))[:, None] + hidden * ndtri(quantiles(200))


def partly_seen(mu: np.ndarray) -> Population:
    """Take μ on the grid of `log_odds`. The model knows only the seen part, and is calibrated."""
    return two_options(mu.ravel(), mu.mean(1).repeat(mu.shape[1]))


def two_options(mu: np.ndarray, imperfect: np.ndarray, fixed: bool = False) -> Population:
    """Make a population from the probabilities of option 1, each with shape (stimuli,)."""
    return Population(np.c_[1 - mu, mu], np.c_[1 - imperfect, imperfect], fixed)


@cache
def several_options(options: int) -> Population:
    """Return an observer whose logits have a part that the model sees, and one that it does not."""
    seen, hidden = generator(0, "power", "options").normal(size=(2, 20_000, options))
    return Population(softmax(2 * seen + 0.8 * hidden, 1), softmax(1.8 * seen, 1))
