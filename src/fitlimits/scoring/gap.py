"""A model's deviance above the oracle's, 2·KL(μ‖p) a trial."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses

PAIRS_LEVEL = 0.9  # the part of the test's level spent on the pairs; the deviance has the rest


class GapBounds(NamedTuple):
    """Estimates of lower and of upper bounds on the gap. The first of each suits a poor model.

    `floor` is the gap if the model's mean prediction for each stimulus were μ. It is None, which
    stands for 0, unless the predictions differ between passes. Then it can be negative.
    """

    lower: Sequence[Mean]
    upper: Sequence[Mean]
    floor: Mean | None


def divergence_factors(responses: Responses, steady: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the most that KL(μ‖p) / (μ − p)² can be, for each stimulus.

    This is for two options, where they depend on the `steady` predictions p alone.
    """
    p = np.clip(responses.average(np.minimum(steady, 1 - steady)), 1e-15, 0.5 - 1e-6)
    return np.log((1 - p) / p) / (1 - 2 * p), -np.log1p(-p) / p**2


def steady_predictions(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return what a model would have `given`, had it made its mean prediction on each pass.

    With over two options a prediction goes with its response, so only like responses are averaged.
    """
    if responses.options > 2:
        return responses.by_tally(given)[responses.tallies.of_row]
    both = (side * responses.sign * given + (responses.sign != side) for side in (-1, 1))
    means = np.column_stack([responses.average(p) for p in both])
    return means.take(2 * responses.stimulus + responses.option)


def joint_p(pairs: float, other: float) -> float:
    """Join the p of the pairs and that of the deviance, by Bonferroni's rule with weights.

    The second catches what pairs hardly see, such as an answer that the model all but rules out.
    """
    return min(1.0, pairs / PAIRS_LEVEL, other / (1 - PAIRS_LEVEL))
