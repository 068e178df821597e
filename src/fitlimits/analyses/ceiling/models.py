"""Score a researcher's models against the oracle, and against each other."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from fitlimits.analyses.ceiling.predictions import Predictions
from fitlimits.analyses.ceiling.result import BASELINES, Ceiling, Comparison, ModelScore, Summary
from fitlimits.errors import InputError
from fitlimits.intervals import Interval
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.models import Score
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.verdicts import BEYOND_DOUBT, Verdicts

CAUTION = (
    "Quote a share or a gap with its interval, and never alone. A model that cannot be told from "
    "the oracle may still fall short of it by as much as its gap's interval allows. That interval "
    "is more cautious than p, so it can start at 0 though p is small. p tests only for a shortfall."
)
CLEARLY = 20  # units of deviance by which a model's opposite must be better
NOTHING_TO_EXPLAIN = "the stimulus is not shown to explain over 2% of the responses' variance"
PASSES_DIFFER = (
    "the whole interval is over 100%, which no model of the stimulus can reach. The passes differ, "
    "as when sides are swapped, or the model knows more than the stimulus"
)
TOLERANCE = 0.15  # the relative error that an `estimate` may have, at either of its bounds


def score_models(
    oracle: Oracle, predictions: Predictions, places: np.ndarray, record: Ceiling, pooled: bool
) -> dict[str, Score]:
    """Fill in the record's models and comparisons, and return the scores.

    `places` gives each of the oracle's responses its row of the `predictions`. To save memory, the
    baselines' scores are kept only if the group may be `pooled` with others.
    """
    if not predictions.values:
        return {}
    responses, scores, units = oracle.responses, {}, f"{len(oracle.responses.passes)} stimuli are"
    record.models = {name: ModelScore() for name in (*BASELINES, *predictions.values)}
    for name, into in record.models.items():
        try:
            given, squares = predictions.output(name, responses, places, record.warnings)
        except InputError as error:
            into.note = f"No score: {error}."
            record.warnings.append(f"{name!r} is not scored: {error}.")
            continue
        describe(name, score := Score(oracle, given, squares), units, into)
        _qualify(responses, into)
        if name not in BASELINES:
            record.warnings += _doubts(name, score, predictions.of_positive and squares is None)
        if pooled or name not in BASELINES:
            scores[name] = score
        del score  # or its arrays would live on while the next is made
    for a, b in combinations(list(record.models)[len(BASELINES) :], 2):
        record.comparisons.append(Comparison(a, b))
        if a in scores and b in scores:
            compare(scores[a], scores[b], record.comparisons[-1], _has_errors(responses))
    record.caution = CAUTION
    record.warnings += _warnings(oracle, record)
    return scores


def compare(a: Verdicts, b: Verdicts, into: Comparison, has_errors: bool = True) -> None:
    """Note the difference of two models' total deviances and, if it `has_errors`, its test."""
    difference = a.less(b) * a.trials
    into.difference = difference.value
    if has_errors:
        into.interval, into.p = difference.interval(), difference.p_not_zero()


def describe(name: str, score: Verdicts, units: str, into: ModelScore) -> None:
    """Note the model's figures, and why any share is missing. The `units` may be too few."""
    into.deviance_per_trial = score.deviance.value
    into.deviance = score.deviance.value * score.trials
    into.gap_interval, into.gap_p = score.gap_interval.times(score.trials), score.gap_p
    into.beats_oracle = score.beats_oracle
    # Each baseline has exactly 0 of the share that is measured from it.
    of_variance, zero = score.variance_share_interval, Interval(0.0, 0.0)
    share, ends = score.share, zero if name == "chance" else score.share_interval
    if any(interval and interval.low > 1 for interval in (of_variance, ends)):
        into.note = f"No shares: {PASSES_DIFFER}."
        return
    if of_variance:
        own = (0.0, zero) if name == "constant_rate" else (score.variance_share, of_variance)
        into.variance_share, into.variance_share_interval = own
    into.share = share = share and (0.0 if name == "chance" else share)
    if share is not None and ends:
        into.share_interval = Interval(min(ends.low, share), max(ends.high, share))
    into.share_bounds_interval = into.share_interval

    notes = []
    if not score.explainable:
        notes.append(f"No shares: {NOTHING_TO_EXPLAIN}.")
    elif not into.variance_share_interval:
        notes.append(f"No variance share: {units} too few to bound it.")
    elif into.variance_share is None:
        notes.append("A single variance share needs the model's whole output: see --softmax.")
    if score.explainable and not into.share_interval:
        notes.append("The deviance share has no interval: the oracle may be no better than chance.")
    into.note = " ".join(notes) or None


def finish(record: Ceiling | Summary, options: int) -> None:
    """Adjust the comparisons' p, and withhold an estimate that is the middle of wide bounds."""
    tested = sorted((c.p, place) for place, c in enumerate(record.comparisons) if c.p is not None)
    highest, total = 0.0, record.total
    for rank, (p, place) in enumerate(tested):
        highest = max(highest, min(p * (len(tested) - rank), 1.0))
        record.comparisons[place].p_adjusted = highest
    if options > 2 and (total.estimate or 0) > (1 + TOLERANCE) * (total.sharp_lower or 0):
        record.total.estimate = None
        record.per_trial = record.per_trial and replace(record.per_trial, estimate=None)
        record.notes["estimate"] = (
            "So few passes of so many options leave the bounds too far apart for one number."
        )
        for name, model in record.models.items():
            model.share = model.share if name == "chance" else None


def _has_errors(responses: Responses) -> bool:
    """Say whether there is a spread to measure. One sampled stimulus has none."""
    return responses.fixed or len(responses.passes) > 1


def _qualify(responses: Responses, into: ModelScore) -> None:
    """Withhold what one sampled stimulus cannot show, and say when the stimuli look fixed."""
    if not _has_errors(responses):
        into.beats_oracle, into.gap_interval = False, None
        into.gap_p = into.gap_p if responses.options == 2 else None
    too_few = not (into.variance_share_interval or PASSES_DIFFER in (into.note or ""))
    if too_few and not responses.fixed and responses.passes.mean() >= 10:
        into.note = f"{into.note} If the stimuli are the whole design, add --fixed-stimuli."


def _warnings(oracle: Oracle, record: Ceiling) -> list[str]:
    """Return warnings of models that beat the oracle, and of shares that mean little."""
    warnings = []
    for name, score in record.models.items():
        if score.beats_oracle:
            warnings.append(
                f"{name!r} beats the oracle. Its predictions may not be cross-validated, or it "
                "uses something besides the stimulus, such as earlier responses."
            )
        if PASSES_DIFFER in (score.note or ""):
            warnings.append(f"{name!r} has no shares: {PASSES_DIFFER}.")
    if record.models["constant_rate"].beats_oracle:
        warnings = [
            "Repeats disagree more than independent passes could, so even a constant rate beats "
            "the oracle. The observer may have changed between passes: see --order."
        ]
    if oracle.margin <= 0:
        warnings.append(
            "There is next to nothing to explain, or there are too few repeats to show it, so no "
            "share is given."
        )
    elif (record.models["constant_rate"].share or 0) > 0.5:
        warnings.append(
            "Most of the explainable deviance is the observer's bias, which a constant rate "
            "captures. Judge the models by their variance shares."
        )
    return warnings


def _doubts(name: str, score: Score, of_positive: bool) -> list[str]:
    """Return warnings of predictions that may not be what they are taken for."""
    responses, doubts = score.oracle.responses, []
    if certain := (score.given == 1).sum():
        doubts.append(f"{certain} predictions of {name!r} are exactly 0 or 1; all came true.")
    if (score.deviance - score.repeat_deviance).p_not_zero() < BEYOND_DOUBT:
        doubts.append(
            f"{name!r} finds the stimuli with one response unlike the others. The ceiling, its "
            "shares and its gap rest on the repeated ones."
        )
    if score.variation > 1e-3:
        doubts.append(
            f"{name!r} predicts the passes of one stimulus differently. If its folds part them, it "
            "is scored on stimuli that it has seen: for new ones, keep a stimulus in one fold. If "
            "it uses history, the oracle is no ceiling for it."
        )
    if of_positive and score.deviance.value > responses.chance:
        opposite = responses.deviance(np.maximum(1 - score.given, 1e-300)) - score.deviance
        predicted = np.where(responses.option == 1, score.given, 1 - score.given)
        (spread, both), (_, own) = np.cov(predicted, responses.option, fweights=responses.count)
        against = both < -3 * np.sqrt(spread * own / responses.trials) - 1e-12
        if against and opposite.value * responses.trials < -CLEARLY:
            doubts.append(
                f"{name!r} is worse than chance, and its opposite is better. "
                "Does it give the probability of the other label? See --positive."
            )
    return doubts
