"""Solve for the observer that meets a model's targets, where the paper tuned by hand."""

from collections.abc import Callable
from functools import cache

import numpy as np
import scipy  # which loads `optimize` when it is first used, and so not to check a config

from fitlimits.errors import InputError
from fitlimits.oracle.links import as_link
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.targets import Model

LOG_SIGMAS = -12, 25  # the limits of the search; under the first, rounding would blur a jump


@cache
def calibrate(model: Model, consistency: float) -> Observer:
    """Return the observer with this consistency and the model's accuracy and positive rate.

    At a given sigma, the mean of μ in each stimulus category determines that category's centre,
    bias ± a. Consistency then rises with sigma. So the three equations reduce to nested searches
    for one root each, by Brent's method. Raises InputError if no observer meets the targets.
    """
    model.check_reachable(consistency)
    link = as_link(model.link)
    mirrored = link.symmetric and model.positive_rate == 0.5 and model.sd_ratio == 1

    def centre(mean: float, sd: float) -> float:
        """Return the centre of a category with this sd of v and this `mean` of μ."""

        def excess(shift: float) -> float:
            mu, weights = Observer(link, model.lapse, a=0.0, sigma=sd, bias=shift).quadrature()
            return float((weights * mu).sum()) - mean

        return _root(excess, -link.reach - 9 * sd, link.reach + 9 * sd)

    def observer_at(log_sigma: float) -> Observer:
        sigma = float(np.exp(log_sigma))
        high = centre(model.positive_rate + model.accuracy - 0.5, model.sd_ratio * sigma)
        low = -high if mirrored else centre(model.positive_rate - model.accuracy + 0.5, sigma)
        a, bias = (high - low) / 2, (high + low) / 2
        return Observer(model.link, model.lapse, a, sigma, bias, model.sd_ratio)

    @cache
    def consistency_at(log_sigma: float) -> float:
        mu, weights = observer_at(log_sigma).quadrature()
        return 1 - 2 * float((weights * mu * (1 - mu)).sum())

    lowest, highest = map(consistency_at, LOG_SIGMAS)
    if not lowest < consistency < highest:
        raise InputError(
            f"consistency {consistency:g} is out of reach: at these targets, the link's jumps or "
            f"long tails keep it between {lowest:.6g} and {highest:.6g}"
        )
    return observer_at(_root(lambda at: consistency_at(at) - consistency, *LOG_SIGMAS))


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    """Return the root of a monotonic function between `low` and `high`."""
    return scipy.optimize.brentq(function, low, high, xtol=1e-12, maxiter=500)
