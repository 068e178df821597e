"""A model's share of the explainable deviance: (chance − model) / (chance − oracle)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitlimits.oracle.beta import Posterior
from fitlimits.oracle.estimates import Estimate, ratio_interval
from fitlimits.oracle.responses import Responses


def beta_value(responses: Responses, posteriors: Sequence[Posterior]) -> float:
    """Return the beta estimate on one trial. `posteriors` has one entry for each stratum."""
    totals = [p.counts.trials * p.weights @ p.deviances(responses.fixed) for p in posteriors]
    return float(sum(totals)) / responses.trials


def beta_mean(responses: Responses, posteriors: Sequence[Posterior]) -> Estimate:
    """Return the beta estimate on one trial, with the error that each stimulus brings to it.

    Lucky responses lower the oracle's deviance and a good model's together, and these errors let
    that cancel in a share. What is left is so small that the estimate's bias matters, so for
    sampled stimuli that is taken off.
    """

    def worth(stimuli: np.ndarray, positives: np.ndarray) -> np.ndarray:
        """Return what these stimuli would count for in the mean, with these positives."""
        passes, values = responses.passes[stimuli], np.zeros(len(stimuli))
        for posterior in posteriors:
            held = np.isin(passes, posterior.counts.passes)
            values[held] = posterior.worth(passes[held], positives[held], responses.fixed)
        return values

    stimulus, option, _, _ = responses.tallies
    values = worth(np.arange(len(responses.passes)), responses.positives)
    estimate = responses.mean(
        values, responses.trial_weights, lambda count: option * worth(stimulus, count)
    )
    bias = 0.0 if responses.fixed else sum(p.counts.trials * p.bias() for p in posteriors)
    return replace(estimate, value=beta_value(responses, posteriors) - bias / responses.trials)


def share_interval(
    chance: float, deviance: Estimate, oracles: Sequence[Estimate], margin: float
) -> tuple[float, float] | None:
    """Return a 95% interval for the share, or None if the oracle may be no better than chance.

    All are deviances on one trial. The oracle's is one of `oracles`, or lies between them. `margin`
    is that of `variance.explainable_margin`.
    """
    ends: list[float] = []
    for oracle in oracles:
        if not (interval := ratio_interval(deviance - oracle, chance - oracle, margin=margin)):
            return None
        ends += interval
    return 1 - max(ends), 1 - min(ends)
