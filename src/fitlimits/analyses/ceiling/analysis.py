"""The noise ceiling of a researcher's own trials."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import trials as layouts
from fitlimits.analyses.ceiling.models import BASELINES, score_models
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import Ceiling, Deviances
from fitlimits.analyses.groups import Faults, analyse_groups, split
from fitlimits.analyses.options import takes
from fitlimits.analyses.results import Interval, Results
from fitlimits.errors import InputError
from fitlimits.oracle import consistency as agreement
from fitlimits.oracle.beta import WIDE_SIZE_RANGE
from fitlimits.oracle.counts import MAX_PASSES, Counts
from fitlimits.oracle.strata import (
    stratified_beta,
    stratified_bounds,
    stratified_sharp_bounds,
    stratify,
)
from fitlimits.tables.cells import FLAGS, label, numbers
from fitlimits.tables.columns import is_among, listed, named, select
from fitlimits.tables.missing import listed_codes, without_codes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_CELLS = 10_000  # distinct pairs of passes and positives in one group
FEW_REPEATS = 30
_CATEGORY = (
    "The key looks like a category, not an identity. Passes must repeat the very same stimulus, "
    "noise included; otherwise the ceiling holds only for models that see just the category."
)


@takes(Options)
def ceiling(table: pd.DataFrame, options: Options) -> Results:
    """Estimate the lowest deviance that any model of these yes/no responses could reach.

    If `table` has a row for each trial, name its `stimulus` and `response` columns. If it has one
    for each stimulus, name `passes` and `positives`.
    """
    stimulus, by, trial = listed(options.stimulus), listed(options.by), listed(options.trial)
    response, passes = named(table, options.response), options.passes
    predictions, positive = listed(options.predictions), options.positive
    tallies = [name for name in (options.positives, options.rate) if name]
    codes = listed_codes(options.missing)
    counted = passes and len(tallies) == 1 and not (response or stimulus or trial)
    if not (counted and positive is None) and not (
        stimulus and response and not passes and not tallies
    ):
        raise InputError(
            "Give --stimulus and --response for a table of trials, or only --passes and "
            "--positives (or --rate) for one row a stimulus. Both take --by and --predictions."
        )
    if set(predictions) & set(BASELINES):
        raise InputError(f"{' and '.join(BASELINES)} name the baselines. Rename that column.")
    answers = [passes, *tallies] if passes else response
    table = select(table, [*by, *trial, *stimulus, *answers, *predictions])
    if (
        any(
            is_among(table, name, [*by, *trial, *stimulus, *answers[:place]])
            for place, name in enumerate(answers)
            if name != passes
        )
        or passes in tallies
    ):
        raise InputError("The responses need a column of their own, named in no other option.")
    faults = Faults(table[by])
    if response:
        trial_key = listed([*by, *trial]) if trial else []
        data = layouts.from_responses(table, stimulus, response, trial_key, positive, codes, faults)
    else:
        shown, tally = (without_codes(table[name], codes) for name in answers)
        data = layouts.from_counts(shown, tally, faults, is_rate=bool(options.rate))
    table = table.loc[data.rows.index]
    predicted = pd.DataFrame({name: numbers(table[name]) for name in predictions}, table.index)
    warnings = list(data.warnings)
    if predictions and response and positive is None and label(data.positive) not in FLAGS:
        warnings.append(
            f"Predictions are read as the probability of {data.positive!r}. See --positive."
        )

    def analyse(rows: pd.DataFrame, record: Ceiling) -> None:
        record.positive = data.positive
        faults.check(record.group)
        record.warnings += warnings
        counts = _count(rows, record, keyed=bool(response))
        rows = rows[rows["passes"] > 0]
        _estimate(counts, rows, predicted.loc[rows.index], record)

    groups = split(data.rows, table[by])
    return Results(analyse_groups(groups, analyse, Ceiling, options.progress), _draw)


def _count(rows: pd.DataFrame, record: Ceiling, keyed: bool) -> Counts:
    """Describe the design in the record, and refuse one that says nothing about the oracle."""
    stimuli = rows[rows["passes"] > 0].groupby("stimulus")[["passes", "positives"]].sum()
    passes = stimuli["passes"].to_numpy()
    record.trials, record.missing = passes.sum(), (rows["passes"] == 0).sum()
    record.stimuli_by_passes = dict(zip(*np.unique(passes, return_counts=True), strict=True))
    if record.missing:
        record.warnings.append(f"Left out for a missing response: {record.missing}.")
    if not len(passes):
        raise InputError("Every response is missing.")
    repeated = (passes > 1).sum()
    if keyed and passes.mean() >= (10 if len(passes) <= 20 else min(len(passes), 100)):
        record.warnings.append(
            f"{len(passes)} stimuli have {passes.mean():.0f} passes on average. {_CATEGORY}"
        )
    elif 0 < repeated < FEW_REPEATS:
        record.warnings.append(f"The estimates are rough. Repeated stimuli: only {repeated}.")
    if not repeated:
        raise InputError(
            f"There are no repeats: each of the {len(passes)} stimuli was shown once. The key must "
            "be the same on every pass of a stimulus, and --by must not part the passes."
        )
    if passes.max() > MAX_PASSES:
        raise InputError(f"A stimulus has {passes.max():,} passes; the limit is {MAX_PASSES:,}.")
    counts = Counts.tally(passes, stimuli["positives"].to_numpy())
    if len(counts.stimuli) > MAX_CELLS:
        raise InputError(f"There are over {MAX_CELLS:,} different pairs of passes and positives.")
    return counts


def _estimate(
    counts: Counts, rows: pd.DataFrame, predictions: pd.DataFrame, record: Ceiling
) -> None:
    consistency, strata = agreement.consistency(counts), stratify(counts)
    beta, sharp = stratified_beta(strata), stratified_sharp_bounds(strata)
    record.per_trial = Deviances(
        beta.deviance,
        Interval(*beta.interval),
        *stratified_bounds(strata),
        sharp.lower,
        sharp.upper,
        Interval(*sharp.interval),
    )
    record.total = record.per_trial.times(counts.trials)
    record.positive_rate, record.consistency = counts.positive_rate, consistency
    record.consistency_interval = Interval(*agreement.consistency_interval(counts))
    record.model_consistency_bounds = Interval(*agreement.model_consistency_bounds(consistency))

    warnings = record.warnings
    if len(strata) > 1:
        firsts = ", ".join(str(stratum.passes.min()) for stratum in strata)
        warnings.append(
            f"Agreement depends on the number of passes: it is {consistency:.3f} over stimuli but "
            f"{agreement.consistency_over_trials(counts):.3f} over trials. So the deviances are "
            f"summed over strata of stimuli, which start at {firsts} passes."
        )
    if consistency == 1:
        warnings.append(
            "Consistency is 1: no repeat disagrees. The bounds collapse to 0, but the true "
            "deviance may be anywhere in the 95% interval around them."
        )
    elif consistency <= 0.5:
        warnings.append(
            f"Consistency is {consistency:.4g}, at or below one half: repeats agree no more than "
            "guesses would. The paper's bounds treat such stimuli as chance."
        )
    wide = stratified_beta(strata, WIDE_SIZE_RANGE).deviance
    if abs(wide - beta.deviance) > 1e-3 * beta.deviance:
        warnings.append(
            f"The beta estimate, {record.total.beta:.5g}, leans on the prior's range. A wider "
            f"range for a + b gives {wide * counts.trials:.5g}. Prefer the interval around the "
            "bounds."
        )
    elif not sharp.interval[0] <= beta.deviance <= sharp.interval[1]:
        warnings.append("A beta law fits these counts badly. Prefer the sharp bounds.")
    if not predictions.columns.empty:
        score_models(rows, predictions, beta, sharp, record)


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.ceiling.plot import ceilings

    return ceilings(results)
