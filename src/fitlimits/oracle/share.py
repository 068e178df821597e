"""A model's share of the explainable deviance: (chance − model) / (chance − oracle)."""

import numpy as np
from scipy.optimize import brentq

from fitlimits.intervals import Z95
from fitlimits.oracle.deviance import CHANCE


def margin(deviances: np.ndarray, passes: np.ndarray) -> float:
    """Return the 95% margin of a model's deviance on one trial, with the stimulus as the unit."""
    residuals = deviances - passes * deviances.sum() / passes.sum()
    return float(Z95 * np.sqrt(len(passes)) * residuals.std(ddof=1) / passes.sum())


def share_interval(
    deviance: float, error: float, oracle: tuple[float, float], interval: tuple[float, float]
) -> tuple[float, float] | None:
    """Return a 95% interval for the share, or None if there may be nothing to explain.

    On one trial, the model has `deviance` ± `error`, and the oracle's deviance is estimated to lie
    in the range `oracle`, with the 95% `interval` around it. The two margins add in quadrature, as
    in Fieller's method. That is cautious: lucky responses lower both deviances together.
    """
    most, least = CHANCE - np.array(oracle)
    outer_most, outer_least = CHANCE - np.array(interval)
    if min(least, outer_least) < 1e-6:
        return None

    def lowest(gain: float) -> float:
        if abs(gain - error) < 1e-12:
            return 0.0
        near, far = (most, outer_most) if gain > error else (least, outer_least)
        reach = 2 * gain / most if gain > error else 2 * (gain - error) / min(least, outer_least)
        return brentq(lambda r: gain - r * near - np.hypot(error, r * (far - near)), 0, reach)

    return lowest(CHANCE - deviance), 0.0 - lowest(deviance - CHANCE)
