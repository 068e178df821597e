"""Describe one group's design, its order in time, its oracle and its internal noise."""

from dataclasses import replace

import numpy as np

from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import Ceiling, Checks, Deviances, Summary
from fitlimits.errors import InputError
from fitlimits.intervals import Interval, wilson_interval
from fitlimits.oracle import consistency as agreement
from fitlimits.oracle.beta import SIZE_RANGE
from fitlimits.oracle.counts import MAX_PASSES, Counts
from fitlimits.scoring import noise
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.means import Mean
from fitlimits.scoring.order import first_answers, history_p, shift_p
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.usable import Usable

MAX_OUTCOMES = 10_000  # distinct pairs of passes and positives in one group
MAX_SWAPS = 20_000_000  # pairs of different answers to one stimulus, if the stimuli are fixed
FEW_REPEATS = 30
NOTABLE = 0.01  # a test of time or history with a p under this is worth a warning


def with_raters(
    responses: Responses,
    places: np.ndarray,
    rater: np.ndarray,
    order: np.ndarray | None,
    record: Ceiling,
) -> tuple[Responses, np.ndarray]:
    """Return each rater's first answer to each stimulus, and those answers' `places`.

    `rater` and `order` have an entry for each row of the table.
    """
    people, who = np.unique(rater[places], return_inverse=True)
    responses = replace(responses, rater=who)
    first = first_answers(responses, places if order is None else order[places])
    if len(people) == 1:
        raise InputError("--rater needs two or more people. For one person's passes, leave it out.")
    record.unused = int((~first).sum())
    if record.unused:
        record.warnings.append(
            "Two answers by one rater are no pair, so only each rater's first answer to a stimulus "
            f"is used: {first.sum()} of {len(first)} trials."
        )
    return responses.subset(first * 1), places[first]


def check_design(responses: Responses, missing: int, record: Ceiling) -> None:
    """Note the trials in the record, and refuse a design that has no repeats or is too large."""
    record.trials, record.missing = responses.trials, missing
    if missing:
        record.warnings.append(f"Left out for a missing response: {missing}.")
    if not responses.trials:
        raise InputError("Every response is missing.")
    passes, tallies = responses.passes, responses.tallies
    record.stimuli_by_passes = dict(zip(*np.unique(passes, return_counts=True), strict=True))
    if passes.max() == 1:
        raise InputError(
            f"There are no repeats: each of the {len(passes)} stimuli was shown once. The key must "
            "be the same on every pass of a stimulus, and --by must not part the passes. If each "
            "pass or rater has a column, name those with --pass-columns."
        )
    if passes.max() > MAX_PASSES:
        raise InputError(f"A stimulus has {passes.max():,} passes; the limit is {MAX_PASSES:,}.")
    outcomes = responses.counts
    if responses.options > 2:
        outcomes = Counts.tally(passes[tallies.stimulus], tallies.count)
    if len(outcomes.stimuli) > MAX_OUTCOMES:
        raise InputError(f"There are over {MAX_OUTCOMES:,} distinct pairs of passes and positives.")
    if responses.fixed and (np.bincount(tallies.stimulus) ** 2).sum() > MAX_SWAPS:
        raise InputError("Leave out --fixed-stimuli: there are too many stimuli and options.")


def describe_design(usable: Usable, answered: int, keyed: bool, record: Ceiling) -> None:
    """Note which of the `answered` trials are used. `keyed` says that a row is a trial."""
    responses, warn = usable.oracle.responses, record.warnings.append
    passes = responses.passes
    record.trials = responses.trials
    record.unused = (record.unused or 0) + answered - responses.trials
    record.stimuli_by_passes = dict(zip(*np.unique(passes, return_counts=True), strict=True))
    used = f"{responses.trials} of {answered} trials"
    if usable.stopped_after:
        warn(
            "The number of passes depends on the answers, as with a tie-breaking label. So only "
            f"the first {usable.stopped_after} passes of each stimulus are used: {used}."
        )
    if usable.unlike_singles:
        warn(
            f"The {usable.unlike_singles} stimuli that were shown once are unlike the others. So "
            f"only the repeated stimuli are used: {used}."
        )
    if responses.fixed:
        return
    if passes.mean() >= (10 if len(passes) <= 20 else min(len(passes), 100)):
        warn(
            f"{len(passes)} stimuli have {passes.mean():.0f} passes on average. If they are the "
            "whole design, add --fixed-stimuli: these intervals take them for a sample, and are "
            "then far too wide."
        )
        if keyed:
            warn(
                "The key looks like a category, not an identity. Unless passes repeat the very "
                "same stimulus, noise included, this is the ceiling of models that see just the "
                "category."
            )
    elif (repeated := (passes > 1).sum()) < FEW_REPEATS:
        warn(f"The estimates are rough. Repeated stimuli: only {repeated}.")


def describe_order(usable: Usable, counted: bool, options: Options, record: Ceiling) -> None:
    """Note the tests for a change between passes. They inform, and change no figure.

    `counted` says that the table holds counts.
    """
    change, stated, warn = usable.oracle.change, bool(options.order), record.warnings.append
    if not change:
        if not counted and not usable.stopped_after and usable.oracle.responses.agreement.min() < 1:
            record.notes["checks"] = (
                "The rows may be sorted by response, so their order is not taken for time. Give "
                "--order to allow for a change between passes."
            )
        return
    by_pass = change.time.max() < change.responses.passes.max()
    if by_pass and options.response and not (stated or options.rater):
        record.notes["checks"] = (
            "The rows go stimulus by stimulus, so they are taken to be sorted. If the passes did "
            "come back to back, a drift can pass for agreement: give --order to allow for it."
        )
    shift, history = (test(change.responses, change.time) for test in (shift_p, history_p))
    record.checks = Checks(shift, history, corrected=True)
    if stated and shift is None:
        warn("No test of a change: no stimulus has passes that differ in --order and in response.")
    if shift is not None and shift < NOTABLE:
        order = "that --order gives" if stated else "of the file"
        warn(
            f"The answers change between passes, in the order {order}. The figures are corrected "
            "for that: the oracle knows each stimulus's mean over the passes."
        )
    if (correction := usable.oracle.correction) and (correction * -1).p_above_zero() < NOTABLE:
        warn(
            "Part of the passes' agreement is shared with the trials around them. It is taken for "
            "drift or history, and taken off. If instead like stimuli were shown or listed "
            "together, the ceiling is nearer the low end of its interval."
        )
    if history is not None and history < NOTABLE:
        warn(
            "Answers depend on the response before, so a model that uses history can beat this "
            "ceiling. If passes come back to back, repeating an answer also counts as agreement."
        )


def deviances(oracle: Oracle) -> Deviances:
    """Return the estimates and bounds of the oracle's deviance on one trial."""
    beta, interval = oracle.beta if oracle.responses.options == 2 else (None, None)
    (lower, upper), sharp = oracle.consistency_bounds, oracle.bounds
    return Deviances(oracle.estimate, beta, interval, lower, upper, *sharp)


def estimate(oracle: Oracle, record: Ceiling) -> None:
    """Note the consistency and the oracle's deviance in the record."""
    responses, ends = oracle.responses, Interval(*np.clip(oracle.consistency.interval(), 0, 1))
    shares, stimuli = np.unique(responses.agreement[responses.passes > 1], return_counts=True)
    consistency = float(np.average(shares, weights=stimuli))  # the same in any order of the rows
    if not responses.fixed and responses.rater is None:
        ends = wilson_interval(shares, stimuli)
    record.consistency, record.consistency_interval = consistency, ends
    corrected = consistency + (oracle.correction.value if oracle.correction else 0)
    best = agreement.model_consistency_bounds(min(corrected, 1), responses.rates)
    record.model_consistency_bounds = best
    record.per_trial = deviances(oracle)
    record.total = record.per_trial.times(responses.trials)
    if consistency == 1:
        record.warnings.append(
            "Consistency is 1: no repeat disagrees. The bounds collapse to 0, but the true "
            "deviance may be anywhere in the 95% interval around them."
        )
    elif consistency <= 1 / responses.options:
        guess = "one half" if responses.options == 2 else f"1/{responses.options}"
        record.warnings.append(
            f"Consistency is {consistency:.4g}, at or below {guess}: repeats agree no more than "
            "guesses would."
        )
    if responses.options == 2 and (doubt := _doubt_of_beta(oracle)):
        record.notes["beta"] = f"{doubt} Use estimate and bounds_interval."


def _doubt_of_beta(oracle: Oracle) -> str | None:
    beta, (low, high) = oracle.beta.deviance, oracle.bounds.interval
    if oracle.responses.rater is not None or oracle.unpaired:
        return "The beta estimate's interval allows neither for new raters nor for time-outs."
    if oracle.correction and oracle.correction.p_not_zero() < NOTABLE:
        return "The beta estimate is not corrected for the change between passes."
    sizes = oracle.belief.a + oracle.belief.b
    near_limits = (sizes < 10 * SIZE_RANGE[0]) | (sizes > SIZE_RANGE[1] / 10)
    if oracle.belief.weights @ near_limits > NOTABLE:
        return "The beta estimate leans on the prior's range for a + b."
    return None if low <= beta <= high else "A beta distribution fits these counts badly."


def describe_noise(
    found: tuple[Mean, Interval] | None, defined: bool, record: Ceiling | Summary
) -> None:
    """Note the internal noise that follows from a latent correlation and its interval.

    `defined` says that the design has two options, the same for every stimulus.
    """
    if not found:
        record.notes["internal_noise"] = (
            "It needs a class of two or more repeated stimuli that got both answers."
            if defined
            else "It needs the same two options for every stimulus."
        )
        return
    record.internal_noise = noise.internal_noise(found[0].value)
    record.internal_noise_interval = noise.internal_noise_interval(found[1])
    if np.isinf(record.internal_noise_interval.high):
        reason = "on so few stimuli, or with passes that agree so little"
        record.notes["internal_noise"] = f"It has no upper limit {reason}."
