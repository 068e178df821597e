"""Describe one group's design, its oracle and its order in time, and say what calls for care."""

import numpy as np

from fitlimits.analyses.ceiling.result import LEVEL, Ceiling, Checks, Deviances, interval
from fitlimits.errors import InputError
from fitlimits.oracle import consistency as agreement
from fitlimits.oracle.beta import WIDE_SIZE_RANGE
from fitlimits.oracle.counts import MAX_PASSES, Counts
from fitlimits.oracle.order import history_p, pass_shift_p
from fitlimits.oracle.responses import Responses
from fitlimits.oracle.scoring import Oracle

MAX_CELLS = 10_000  # distinct pairs of passes and positives in one group
MAX_SWAPS = 20_000_000  # pairs of different answers to one stimulus, if the stimuli are fixed
FEW_REPEATS = 30


def describe_design(responses: Responses, missing: int, keyed: bool, record: Ceiling) -> None:
    """Note the design in the record, and refuse one that says nothing about the oracle.

    `keyed` says that a column of the table, and not a row, names a stimulus.
    """
    record.trials, record.missing, warn = responses.trials, missing, record.warnings.append
    if missing:
        warn(f"Left out for a missing response: {missing}.")
    if not responses.trials:
        raise InputError("Every response is missing.")
    passes, tallies = responses.passes, responses.tallies
    record.stimuli_by_passes = dict(zip(*np.unique(passes, return_counts=True), strict=True))
    repeated = (passes > 1).sum()
    if responses.fixed:
        if 0 < repeated < len(passes):
            warn("Stimuli shown once are taken to be like those with the fewest repeats.")
    elif passes.mean() >= (10 if len(passes) <= 20 else min(len(passes), 100)):
        warn(
            f"{len(passes)} stimuli have {passes.mean():.0f} passes on average. If they are the "
            "whole design, add --fixed-stimuli: these intervals take them for a sample, and are "
            "then far too wide."
        )
        if keyed:
            warn(
                "The key looks like a category, not an identity. Passes must repeat the very same "
                "stimulus, noise included; otherwise the ceiling holds only for models that see "
                "just the category."
            )
    elif 0 < repeated < FEW_REPEATS:
        warn(f"The estimates are rough. Repeated stimuli: only {repeated}.")
    if not repeated:
        raise InputError(
            f"There are no repeats: each of the {len(passes)} stimuli was shown once. The key must "
            "be the same on every pass of a stimulus, and --by must not part the passes."
        )
    if passes.max() > MAX_PASSES:
        raise InputError(f"A stimulus has {passes.max():,} passes; the limit is {MAX_PASSES:,}.")
    cells = responses.counts
    if responses.options > 2:
        cells = Counts.tally(passes[tallies.stimulus], tallies.count)
    if len(cells.stimuli) > MAX_CELLS:
        raise InputError(f"There are over {MAX_CELLS:,} different pairs of passes and positives.")
    if responses.fixed and (np.bincount(tallies.stimulus) ** 2).sum() > MAX_SWAPS:
        raise InputError(
            "There are too many stimuli and options for --fixed-stimuli. Leave it out."
        )


def estimate(oracle: Oracle, record: Ceiling) -> None:
    """Note the consistency and the oracle's deviance in the record."""
    responses, bounds = oracle.responses, oracle.bounds
    consistency, ends = agreement.observed_consistency(responses)
    record.consistency, record.consistency_interval = consistency, interval(ends)
    best = agreement.model_consistency_bounds(consistency, responses.rates)
    record.model_consistency_bounds = interval(best)
    record.per_trial = Deviances(
        None,
        None,
        *oracle.consistency_bounds,
        bounds.lower,
        bounds.upper,
        interval(bounds.interval),
    )
    if consistency == 1:
        record.warnings.append(
            "Consistency is 1: no repeat disagrees. The bounds collapse to 0, but the true "
            "deviance may be anywhere in the 95% interval around them."
        )
    elif consistency <= 1 / responses.options:
        guess = "one half" if responses.options == 2 else f"1/{responses.options}"
        record.warnings.append(
            f"Consistency is {consistency:.4g}, at or below {guess}: repeats agree no more than "
            "guesses would. The paper's bounds treat such stimuli as chance."
        )
    if responses.options == 2:
        record.positive_rate = responses.counts.positive_rate
        record.per_trial.beta = oracle.beta.deviance
        record.per_trial.beta_interval = interval(oracle.beta.interval)
        record.warnings += _beta_warnings(oracle, consistency)
    record.total = record.per_trial.times(responses.trials)


def _beta_warnings(oracle: Oracle, consistency: float) -> list[str]:
    counts, beta, warnings = oracle.responses.counts, oracle.beta.deviance, []
    if len(oracle.strata) > 1:
        firsts = ", ".join(str(stratum.passes.min()) for stratum in oracle.strata)
        warnings.append(
            f"Agreement depends on the number of passes: it is {consistency:.3f} over stimuli but "
            f"{agreement.consistency_over_trials(counts):.3f} over trials. So the deviances are "
            f"summed over strata of stimuli, which start at {firsts} passes."
        )
    wide, (low, high) = oracle.beta_within(WIDE_SIZE_RANGE), oracle.bounds.interval
    if abs(wide - beta) > 1e-3 * beta:
        warnings.append(
            f"The beta estimate, {beta * counts.trials:.5g}, leans on the prior's range. A wider "
            f"range for a + b gives {wide * counts.trials:.5g}. Prefer the interval around the "
            "bounds."
        )
    elif not low <= beta <= high:
        warnings.append("A beta law fits these counts badly. Prefer the sharp bounds.")
    return warnings


def check_order(responses: Responses, time: np.ndarray, record: Ceiling) -> None:
    """Test that the passes are independent, and say what it does to the answer if they are not."""
    shift, history = pass_shift_p(responses, time), history_p(responses, time)
    record.checks, warn = Checks(shift, history), record.warnings.append
    if shift is None:
        warn(
            "No test of a shift between passes: no stimulus has passes that differ both in --order "
            "and in response. --order must count on through all passes."
        )
    elif shift < LEVEL:
        warn(
            "The answers shift between early and late passes, which counts here as noise. So the "
            "oracle's deviance comes out too high, gaps too small and shares too large: a model "
            "may look nearer to the ceiling than it is."
        )
    if history is None:
        warn(
            "No test of the response before. It needs a different --order for every trial (name "
            "several columns, such as session,trial), and repeats with other stimuli between them."
        )
    elif history < LEVEL:
        warn(
            "Answers depend on the response before. So the ceiling holds only for models of the "
            "stimulus alone, and one with history can beat it. If the passes came in the same "
            "order, history also passes for stimulus, and gaps come out too large."
        )
