"""Internal noise from repeated passes, for two options (Burgess and Colborne, 1988).

The observer answers 1 when signal + external noise + internal noise exceeds a criterion. Both
noises are Gaussian, and the passes of a stimulus share the external one. Within a class of signal,
the latent values of two passes then have the correlation ρ = 1 / (1 + α²), where α is the sd of the
internal noise over that of the external.

If a class gets the answer 1 at the rate Φ(h), two passes disagree with the probability
4·T(h, √((1 − ρ) / (1 + ρ))), where T is Owen's function. We solve that for the ρ that gives the
observed disagreement. For two passes and one class it is the tetrachoric correlation.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri, owens_t

from fitlimits.intervals import Interval
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses

_LOWEST = -0.9  # sampling error can make ρ negative, and a mean over observers needs those values


def internal_noise(correlation: float) -> float:
    """Return α = √(1/ρ − 1), which is infinite if the passes share nothing."""
    return float(np.sqrt(max(1 / correlation - 1, 0))) if correlation > 0 else np.inf


def internal_noise_interval(correlation: Interval) -> Interval:
    """Return the interval of α from that of ρ."""
    return Interval(internal_noise(correlation.high), internal_noise(correlation.low))


def class_rates(responses: Responses, signal: np.ndarray) -> np.ndarray:
    """Return how often each row's class of `signal` got that row's option, with shape (rows,)."""
    keys = 2 * signal + responses.option
    return np.bincount(keys, responses.count)[keys] / np.bincount(signal, responses.count)[signal]


def latent_correlation(
    responses: Responses, signal: np.ndarray, correction: Mean | None = None
) -> tuple[Mean, Interval] | None:
    """Return ρ and its 95% interval, or None if no class has two repeated stimuli and both answers.

    Args:
        responses: With two options. The external noise is a sample, even if the stimuli are fixed.
        signal: Each stimulus's class, as a number from 0, with shape (stimuli,).
        correction: What a change between passes adds to the agreement, from `Change.correction`.
    """
    passes, shares = responses.passes, responses.positives / responses.passes
    repeated = passes > 1  # each counts once, since hard stimuli may have been given more passes
    of_class = np.bincount(signal, repeated)
    rates = np.bincount(signal, repeated * shares) / np.maximum(of_class, 1)
    usable = (of_class > 1) & (rates > 0) & (rates < 1)
    if not usable.any():
        return None
    weights = repeated * usable[signal] / of_class[usable].sum()
    in_class = repeated / np.maximum(of_class, 1)[signal]
    deviations = shares - rates[signal]
    squares = (in_class * deviations) ** 2 / np.maximum(1 - in_class, 1e-12)
    rate_variances = np.bincount(signal, squares)[usable]
    h, class_weights = ndtri(rates[usable]), np.bincount(signal, weights)[usable]

    def expected(rho: float) -> float:
        """Return the disagreement at ρ, without the second-order bias from estimating the rates."""
        a = np.sqrt((1 - rho) / (1 + rho))
        second_derivatives = -4 * a * np.exp((1 - a**2) * h**2 / 2)
        return float(class_weights @ (4 * owens_t(h, a) - second_derivatives * rate_variances / 2))

    def solve(disagreement: float, lowest: float = _LOWEST) -> float:
        if not 0 < disagreement < expected(lowest):
            return 1.0 if disagreement <= 0 else lowest
        root = brentq(lambda rho: expected(rho) - disagreement, lowest, 1, xtol=1e-13)
        return round(root, 9)  # so that the order of the rows changes no digit

    gained = replace(correction, within=None) if correction else Mean.of(0 * weights, weights)
    rho = solve(weights @ (1 - responses.agreement) - gained.value)
    # The estimating function allows for each stimulus's effect on its class's rate.
    derivatives = np.zeros(len(rates))
    derivatives[usable] = 2 - 4 * ndtr(np.sqrt((1 - max(rho, 0)) / (1 + max(rho, 0))) * h)
    values = 1 - responses.agreement - derivatives[signal] * deviations
    observed = Mean.of(values, weights) - gained
    observed = replace(observed, unseen=float(weights**2 @ (2 / passes)))  # one dissent more
    if responses.rater is not None:
        observed = replace(observed, clusters=(1 - responses.mean_agreement(weights)).clusters)
    low, high = observed.interval()
    step = np.clip(rho, _LOWEST + 0.01, 0.98) + np.array([-0.01, 0.01])
    derivative = 0.02 / (expected(step[1]) - expected(step[0]))
    mean = replace(observed * derivative, value=rho)
    return mean, Interval(min(solve(high), rho), max(solve(low), rho))
