"""How far a model's predictions p are from the observer's chances μ, in squared distance.

For two different passes a and b of a stimulus, (y_a − p_a)·(y_b − p_b) has the mean (μ − p)², with
no assumption about μ. Here it is summed over the options, which doubles it if there are two.
"""

from dataclasses import dataclass, replace

import numpy as np

from fitlimits.oracle.estimates import Estimate, ratio_interval
from fitlimits.oracle.responses import Responses

LEAN = 1.0  # squared distances are skewed to the right, even where a small sample hides it
UNSEEN = 0.8  # the allowance for a rare large distance, over the number of repeated trials
NEGLIGIBLE = 0.02  # of the responses' variance


@dataclass(frozen=True)
class Distances:
    """A model's squared distance from μ, estimated without bias for each stimulus.

    With over two options, the predictions for options that a stimulus never got are unknown, so
    the distance has a `least` and a `most`. `given` is the mean prediction for each tally.
    """

    responses: Responses
    least: np.ndarray
    most: np.ndarray
    given: np.ndarray

    def mean(self, values: np.ndarray, scale: np.ndarray | None = None) -> Estimate:
        """Average `least` or `most` over the trials, each stimulus's times its `scale`."""
        responses, stimulus = self.responses, self.responses.tallies.stimulus
        factor = np.ones(len(values)) if scale is None else scale

        def part(count: np.ndarray) -> np.ndarray:
            agreement = count * (count - 1) / responses.pairs[stimulus]
            predicted = count * self.given / responses.passes[stimulus]
            return factor[stimulus] * (agreement - 2 * predicted)

        weights = responses.repeat_weights
        unseen = UNSEEN * weights**2 @ (factor / responses.passes)
        return replace(responses.mean(factor * values, weights, part), unseen=float(unseen))


def residuals(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return y − p in each row, for two options, from the chance `given` to the row's option."""
    return (2 * responses.option - 1) * (1 - given)


def distances(responses: Responses, given: np.ndarray) -> Distances:
    """Pair the passes of a model that has `given` each row's option this chance."""
    stimulus, _, count, _ = responses.tallies
    by_tally = responses.by_tally(given)
    if responses.options == 2:
        errors = residuals(responses, given)
        total, squares = (responses.sum(responses.count * x) for x in (errors, errors**2))
        products = 2 * (total**2 - squares) / responses.pairs
        return Distances(responses, products, products, by_tally)
    known = np.bincount(stimulus, by_tally * (by_tally - 2 * count / responses.passes[stimulus]))
    known += responses.agreement
    rest = np.maximum(1 - np.bincount(stimulus, by_tally), 0)
    others = np.maximum(responses.options - np.bincount(stimulus), 1)
    return Distances(responses, known + rest**2 / others, known + rest**2, by_tally)


def explainable_variance(responses: Responses) -> Estimate:
    """Estimate Var(μ), which is the squared distance of the base rate."""
    stimulus, option, count, _ = responses.tallies
    weights, shares = responses.repeat_weights, count / responses.passes[stimulus]
    rates = np.bincount(option, weights[stimulus] * shares)
    values = responses.agreement - 2 * np.bincount(stimulus, shares * rates[option]) + rates @ rates
    # The base rate was fitted to these responses. Add back what that took off its distance.
    noise = (1 - responses.agreement) / responses.passes
    taken = weights * (noise if responses.fixed else (values + noise) / (1 + 1e-12 - weights))
    values += taken
    estimate = Distances(responses, values, values, rates[option]).mean(values)
    return replace(estimate, unseen=float(2**0.5 * weights @ taken))  # the sd of a χ² of that mean


def explainable_margin(responses: Responses, variance: Estimate) -> float:
    """Return the standard errors by which Var(μ) is clearly over 2% of the responses' variance.

    Shares are given only where this is positive.
    """
    total = 1 - responses.rates @ responses.rates
    if variance.units < 2 or total <= 0:
        return -np.inf
    return variance.margin(NEGLIGIBLE * total)


def variance_share_interval(
    least: Estimate, most: Estimate, variance: Estimate, margin: float
) -> tuple[float, float] | None:
    """Return the 95% interval of 1 − distance / variance, for a distance between two estimates."""
    best = ratio_interval(least, variance, LEAN, margin)
    worst = best if most is least else ratio_interval(most, variance, LEAN)
    return (1 - worst[1], 1 - best[0]) if best and worst else None
