"""The consistency of an observer's responses, for any number of options, with its interval."""

from dataclasses import replace

import numpy as np

from fitlimits.intervals import Interval, wilson_interval
from fitlimits.oracle.consistency import consistency, consistency_interval
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses


def mean_agreement(responses: Responses, weights: np.ndarray) -> Mean:
    """Average each stimulus's share of agreeing pairs, with `weights` of shape (stimuli,)."""
    pairs = responses.pairs[responses.tallies.stimulus]
    estimate = responses.mean(responses.agreement, weights, lambda k: k * (k - 1) / pairs)
    dissent = weights**2 @ (2 / responses.passes)  # what one dissenting response would take off
    return replace(estimate, unseen=1.5 * float(dissent))


def observed_consistency(responses: Responses) -> tuple[float, Interval]:
    """Return the consistency and its 95% interval, for any number of options."""
    repeated = responses.passes > 1
    estimate = mean_agreement(responses, repeated / repeated.sum())
    if responses.fixed or responses.rater is not None:
        low, high = estimate.interval()
        return min(estimate.value, 1.0), Interval(max(low, 0.0), min(high, 1.0))
    if responses.options == 2:  # from the counts, so that the order of the rows changes no digit
        return consistency(responses.counts), consistency_interval(responses.counts)
    shares = responses.agreement[repeated]
    return float(shares.mean()), wilson_interval(shares, np.ones(len(shares)))
