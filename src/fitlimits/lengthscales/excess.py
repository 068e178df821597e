"""Integrate out the noise beyond known errors, while the points keep their relative weights.

The excess e then enters the likelihood only through the scale σ ∝ cosh e. With f degrees of
freedom, and residuals whose variance is v times what the known errors alone imply, the log
likelihood is −f·(log cosh e + v / 2cosh² e) plus a constant. So one table in v serves every model.
"""

from functools import cache

import numpy as np

from fitlimits.lengthscales.grids import normalised

BINS = 400  # of the midpoint rule


def over_excess(log_variance: np.ndarray, freedom: int) -> list[np.ndarray]:
    """Return log ∫ likelihood / its maximum de, and the posterior mean of e, at each log v."""
    nodes, *columns = _table(freedom)
    return [np.interp(log_variance, nodes, column) for column in columns]


@cache
def _table(freedom: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nodes = np.sinh(np.linspace(-1, 1, 121) * np.arcsinh(80 * freedom**0.5)) / freedom**0.5
    best, reach = nodes.clip(0) / 2, 4 / freedom**0.5 + 8 / freedom  # in log cosh e
    low, high = np.arccosh(np.exp([(best - reach).clip(0), best + reach]))
    excess = low + (high - low) * (np.arange(BINS)[:, None] + 0.5) / BINS
    scale = np.log(np.cosh(excess))
    fall = scale - best + (np.exp(nodes - 2 * scale) - np.exp(nodes - 2 * best)) / 2
    weights, total = normalised(-freedom * fall)
    return nodes, total + np.log((high - low) / BINS), (weights * excess).sum(0)
