"""The slopes of the lines that people draw, under a linear family.

The family's parameters are the mean m and the variance σ²r of a prior on each curve's slope. Where
everyone saw the same points, many such priors lead to the same drawings. So the results describe
the slope's posterior given those points, which has the mean m + r·xᵀK⁻¹(y − m·x) and the variance
σ²r·(1 − r·xᵀK⁻¹x). Here x, y and K are those of the given points, measured from their mean.
"""

from collections.abc import Sequence

import numpy as np

from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    MIDDLE,
    OWN,
    SLOPE,
    VARIANCE,
    ConditionalLikelihood,
    Curve,
)
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.solver import Sums


def drawn_slopes(
    curves: Sequence[Curve], family: Family, parameters: np.ndarray, kept: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and the sd of the slope, over the mixture of the curves' posteriors.

    `parameters` is parameters × fits, and `kept` (people × fits) marks the people in each fit. Both
    results have the shape (fits,).
    """
    x_y, x_x = np.zeros((2, len(curves), parameters.shape[1]))  # xᵀK⁻¹y and xᵀK⁻¹x, when given
    if shown := [_given_part(n, curve) for n, curve in enumerate(curves) if curve.given]:
        positions = parameters[[GIVEN_NOISE, GIVEN_NOISE, *range(OWN, len(parameters))]]
        sums = Sums(*ConditionalLikelihood(shown, family, len(curves)).sums(positions))
        x_y, x_x = sums.y_x, sums.x_x
    before, ratio = parameters[SLOPE], np.exp(2 * parameters[-1])
    means = before + ratio * (x_y - before * x_x)
    variances = parameters[VARIANCE] * ratio * np.maximum(1 - ratio * x_x, 1e-16)
    weights = kept[[curve.person for curve in curves]]
    mean = np.average(means, 0, weights)
    return mean, np.sqrt(np.average(variances + (means - mean) ** 2, 0, weights))


def _given_part(number: int, curve: Curve) -> Curve:
    """Return the given points as if they were drawn, and moved so that they keep their pivot."""
    moved = curve.from_pivot()
    return Curve(number, MIDDLE + moved.x[: curve.given], moved.y[: curve.given], 0)
