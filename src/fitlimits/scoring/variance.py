"""The squared distance of a model's predictions p from the observer's probabilities μ.

For two different passes a and b of a stimulus, (y_a − p_a)·(y_b − p_b) has the mean (μ − p)², with
no assumption about μ. Its mean over all pairs of passes is a U-statistic. Here it is summed over
the options, which doubles it if there are two.
"""

from dataclasses import dataclass, replace

import numpy as np

from fitlimits.scoring import levels
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses

UNSEEN = 0.8  # the allowance for a rare large distance, over the number of repeated trials
NEGLIGIBLE = 0.02  # of the responses' variance


@dataclass(frozen=True)
class Distances:
    """A model's squared distance from μ, estimated without bias for each stimulus.

    With over two options and only the probabilities of the responses given, the predictions for
    options that a stimulus never got are unknown. So the distance has a `least` and a `most`, each
    with shape (stimuli,). `given` is the mean prediction for each tally.
    """

    responses: Responses
    least: np.ndarray
    most: np.ndarray
    given: np.ndarray

    def mean(self, values: np.ndarray, scale: np.ndarray | None = None) -> Mean:
        """Average `least` or `most` over the trials, each stimulus's times its `scale`."""
        responses, stimulus = self.responses, self.responses.tallies.stimulus
        factor = np.ones(len(values)) if scale is None else scale

        def contribution(count: np.ndarray) -> np.ndarray:
            agreement = count * (count - 1) / responses.pairs[stimulus]
            predicted = count * self.given / responses.passes[stimulus]
            return factor[stimulus] * (agreement - 2 * predicted)

        weights = responses.repeat_weights
        unseen = UNSEEN * weights**2 @ (factor / responses.passes)
        return replace(responses.mean(factor * values, weights, contribution), unseen=float(unseen))


def residuals(responses: Responses, given: np.ndarray) -> np.ndarray:
    """Return y − p in each row, for two options, from the probability `given` to its option."""
    return responses.sign * (1 - given)


def distances(
    responses: Responses, given: np.ndarray, squares: np.ndarray | None = None
) -> Distances:
    """Return the squared distances of a model that has `given` each row's option this probability.

    `squares`, if known, is the sum of its squared probabilities of all the options, in each row.
    """
    stimulus, _, count, _ = responses.tallies
    by_tally = responses.by_tally(given)
    if responses.options == 2:
        errors = residuals(responses, given)
        total, own = (responses.sum(responses.counted(x)) for x in (errors, errors**2))
        products = 2 * (total**2 - own) / responses.pairs
        return Distances(responses, products, products, by_tally)
    known = np.bincount(stimulus, by_tally * (by_tally - 2 * count / responses.passes[stimulus]))
    known += responses.agreement
    if squares is not None:
        known += responses.average(squares) - np.bincount(stimulus, by_tally**2)
        return Distances(responses, known, known, by_tally)
    rest = np.maximum(1 - np.bincount(stimulus, by_tally), 0)
    others = np.maximum(responses.options - np.bincount(stimulus), 1)
    return Distances(responses, known + rest**2 / others, known + rest**2, by_tally)


def cost_of_variation(responses: Responses, given: np.ndarray) -> Mean:
    """Return the part of the squared distance that pairs of passes miss, for two options.

    It is Var(p) − 2·Cov(p, y) within stimuli, and so 0 if a stimulus has one prediction. It is
    positive if predictions vary at random. It is larger if cross-validation has put the passes in
    different folds, since each prediction then follows the other passes' responses.
    """
    y = responses.option
    p = np.where(y == 1, given, 1 - given)
    terms = (p - responses.average(p)[responses.stimulus]) * (p - 2 * y)
    values = 2 * responses.average(terms) * responses.passes**2 / responses.pairs
    rows = 2 * (terms - responses.average(terms)[responses.stimulus]) / responses.trials
    return responses.mean(values, responses.repeat_weights, np.zeros_like, rows)


def unevenness(responses: Responses, given: np.ndarray) -> float:
    """Return how much more a bias in the logits adds to agreement than its mean effect shows.

    It moves μ by J·bias, where J = diag(μ) − μμᵀ. So this is the mean of tr J², over that of the
    mean J. A model's probabilities of the responses `given` estimate the sums of powers of μ.
    """
    weights, (two, three) = responses.repeat_weights, (sum(responses.rates**k) for k in (2, 3))
    mean, square, m = responses.average(given), responses.average(given**2), responses.passes
    own = weights @ (mean - 2 * square + m * (m * mean**2 - square) / responses.pairs)
    shown = (1 - weights @ mean) ** 2 * (two - 2 * three + two**2)
    return max(own * (1 - two) ** 2 / (shown + 1e-12), 1)


def balance(responses: Responses, squares: np.ndarray) -> np.ndarray:
    """Return a factor for each stimulus, with which the repeated ones are as hard as all trials.

    Time-outs leave hard stimuli with one response. So the weights are calibrated, as in a survey,
    on a model's certainty: the sum of its `squares` in each row. Where that would take a weight
    under 0, the repeated stimuli cannot stand for all, and every factor is 1.
    """
    x, weights = responses.average(squares), responses.repeat_weights
    x -= weights @ x
    tilt = x * (weights > 0) * (responses.trial_weights @ x) / (weights @ x**2 + 1e-12)
    return 1 + tilt * (tilt.min() >= -1)


def explainable_variance(responses: Responses, scale: np.ndarray | None = None) -> Mean:
    """Estimate Var(μ), the squared distance of the base rate, with any `scale` from `balance`."""
    stimulus, option, count, _ = responses.tallies
    weights, shares = responses.repeat_weights, count / responses.passes[stimulus]
    rates = np.bincount(option, weights[stimulus] * shares)
    values = responses.agreement - 2 * np.bincount(stimulus, shares * rates[option]) + rates @ rates
    # The base rate was fitted to these responses. Add back what that took off its distance.
    noise = (1 - responses.agreement) / responses.passes
    taken = weights * (noise if responses.fixed else (values + noise) / (1 + 1e-12 - weights))
    values += taken
    estimate = Distances(responses, values, values, rates[option]).mean(values, scale)
    return replace(estimate, unseen=float(2**0.5 * weights @ taken))  # the sd of a χ² of that mean


def explainable_margin(responses: Responses, variance: Mean, correction: Mean | None) -> float:
    """Return the standard errors by which Var(μ) is clearly over 2% of the responses' variance.

    Shares are given only where this is positive. The `variance` includes the `correction`.
    """
    total = 1 - responses.rates @ responses.rates
    if variance.units < 2 or total <= 0:
        return -np.inf
    if levels.are_levels(responses):
        return levels.margin(responses, correction, variance.value, NEGLIGIBLE * total)
    return variance.margin(NEGLIGIBLE * total)
