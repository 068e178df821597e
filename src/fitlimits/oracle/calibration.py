"""Solve for the observer that meets a model's targets, where the paper tuned by hand."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from fitlimits.oracle.links import as_link
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.targets import Model


@cache
def calibrate(model: Model, consistency: float) -> Observer:
    """Return the observer with this consistency and the model's accuracy and positive rate.

    At a given sigma, the mean of μ in each stimulus category determines that category's centre,
    bias ± a. Consistency then rises with sigma. So the three equations reduce to nested searches
    for one root each, by Brent's method.
    """
    model.check_reachable(consistency)

    def observer_at(log_sigma: float) -> Observer:
        centred = Observer(model.link, model.lapse, a=0.0, sigma=float(np.exp(log_sigma)), bias=0.0)

        def centre(mean: float) -> float:
            def excess(shift: float) -> float:
                mu, weights = replace(centred, bias=shift).quadrature()
                return float((weights * mu).sum()) - mean

            return _root(excess, as_link(model.link).reach + 9 * centred.sigma)

        high = centre(model.positive_rate + model.accuracy - 0.5)
        unbiased = model.positive_rate == 0.5
        low = -high if unbiased else centre(model.positive_rate - model.accuracy + 0.5)
        return replace(centred, a=(high - low) / 2, bias=(high + low) / 2)

    def excess_consistency(log_sigma: float) -> float:
        mu, weights = observer_at(log_sigma).quadrature()
        return 1 - 2 * float((weights * mu * (1 - mu)).sum()) - consistency

    return observer_at(_root(excess_consistency, 25))


def _root(function: Callable[[float], float], reach: float) -> float:
    """Return the root of a monotonic function between −`reach` and `reach`."""
    return brentq(function, -reach, reach, xtol=1e-12, maxiter=500)
