"""Score a researcher's models against the oracle, and against each other."""

from dataclasses import replace
from itertools import combinations
from typing import TypeVar

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling.result import BASELINES, Ceiling, Comparison, ModelScore, interval
from fitlimits.intervals import Interval
from fitlimits.oracle.gap import steady_predictions
from fitlimits.oracle.responses import Responses
from fitlimits.oracle.scoring import Oracle, Score
from fitlimits.tables.rows import row_name

CAUTION = (
    "Quote a share or a gap with its interval, and never alone. A model that cannot be told from "
    "the oracle may still fall short of it by as much as its gap's interval allows. That interval "
    "is more cautious than p, so it can start at 0 though p is small. p tests only for a shortfall."
)
CLEARLY = 20  # units of deviance by which a model's opposite must be better
_NONE = Interval(0.0, 0.0)

S = TypeVar("S", bound=ModelScore)


def score_models(
    oracle: Oracle,
    predictions: dict[str, np.ndarray],
    index: pd.Index,
    places: np.ndarray,
    record: Ceiling,
) -> dict[str, Score]:
    """Add the baselines and the models to the record, and return the scores of those that have one.

    Each row of the oracle's responses has a prediction, and a place in the table's `index`.
    """
    responses, warnings = oracle.responses, record.warnings
    baselines = np.full(len(places), 1 / responses.options), responses.rates[responses.option]
    scores = {name: Score(oracle, given) for name, given in zip(BASELINES, baselines, strict=True)}
    for name, predicted in predictions.items():
        given = predicted
        if responses.options == 2:
            given = np.where(responses.option == 1, predicted, 1 - predicted)
        if (invalid := np.unique(places[~((predicted >= 0) & (predicted <= 1))])).size:
            warnings.append(
                f"{name!r} is not scored: {invalid.size} of its predictions are missing or "
                f"outside 0 to 1, the first in {row_name(index, index[invalid[0]])}."
            )
            continue
        if _add_up_to_over_one(responses, given):
            warnings.append(
                f"{name!r} is not scored: its predictions for one stimulus's different responses "
                "add up to over 1. Each must be the probability of the response given."
            )
            continue
        if certain := np.unique(places[(predicted == 0) | (predicted == 1)]).size:
            wrong = (given == 0).sum()
            effect = (
                f"{wrong} were wrong, so its deviance is infinite" if wrong else "all came true"
            )
            warnings.append(f"{certain} predictions of {name!r} are exactly 0 or 1; {effect}.")
        if given.all():
            scores[name] = Score(oracle, given)
            warnings += _doubts(name, scores[name], predicted)

    for name in *BASELINES, *predictions:
        record.models[name] = _described(name, scores[name]) if name in scores else ModelScore()
    for a, b in combinations(predictions, 2):
        record.comparisons.append(Comparison(a, b))
        if a in scores and b in scores:
            difference = scores[a].less(scores[b]) * responses.trials
            record.comparisons[-1].difference = difference.value
            if _has_errors(responses):
                record.comparisons[-1].interval = interval(difference.interval())
                record.comparisons[-1].p = difference.p_not_zero()
    record.caution = CAUTION
    if record.models["constant_rate"].beats_oracle:
        warnings.append(
            "Repeats disagree more than independent passes could, so even a constant rate beats "
            "the oracle. The observer may have changed between passes: see --order."
        )
    else:
        warnings += [
            f"{name!r} beats the oracle. Its predictions may not be cross-validated, or it "
            "uses something besides the stimulus, such as earlier responses."
            for name in predictions
            if record.models[name].beats_oracle
        ]
    if not oracle.explainable:
        warnings.append(
            "There is next to nothing to explain, or there are too few repeats to show it, so no "
            "share is given. The stimulus may account for under 2% of the responses' variance."
        )
    elif (record.models["constant_rate"].share or 0) > 0.5:
        warnings.append(
            "Most of the explainable deviance is the observer's bias, which a constant rate "
            "captures. Judge the models by their variance shares."
        )
    return scores


def _has_errors(responses: Responses) -> bool:
    """Say whether there is a spread to measure. One sampled stimulus has none."""
    return responses.fixed or len(responses.passes) > 1


def _described(name: str, score: Score) -> ModelScore:
    responses, ends = score.oracle.responses, interval(score.variance_share_interval)
    described = ModelScore(
        score.deviance.value * responses.trials,
        score.deviance.value,
        score.share,
        interval(score.share_interval),
        interval(score.share_bounds_interval),
        score.variance_share if ends else None,
        ends,
        interval(score.gap_interval, responses.trials) if _has_errors(responses) else None,
        score.gap_p if _has_errors(responses) or responses.options == 2 else None,
        score.beats_oracle and _has_errors(responses),
    )
    return with_baseline_zeros(name, described)


def with_baseline_zeros(name: str, score: S) -> S:
    """Give each baseline exactly 0 of the share that is measured from it."""
    if name == "constant_rate" and score.variance_share_interval:
        return replace(score, variance_share=0.0, variance_share_interval=_NONE)
    if name == "chance" and score.share is not None:
        score = replace(score, share=0.0, share_interval=_NONE)
    if name == "chance" and score.share_bounds_interval:
        score = replace(score, share_bounds_interval=_NONE)
    return score


def _varies(responses: Responses, given: np.ndarray) -> bool:
    """Say whether a model predicts the passes of one stimulus differently."""
    return bool(np.abs(given - steady_predictions(responses, given)).max() > 1e-3)


def _add_up_to_over_one(responses: Responses, given: np.ndarray) -> bool:
    totals = np.bincount(responses.tallies.stimulus, responses.by_tally(given))
    return bool(totals.max() > 1.05) and not _varies(responses, given)


def _doubts(name: str, score: Score, predicted: np.ndarray) -> list[str]:
    """Return warnings of predictions that may not be what they are taken for."""
    responses, doubts = score.oracle.responses, []
    if _varies(responses, score.given):
        doubts.append(
            f"{name!r} predicts the passes of one stimulus differently. If its folds part them, "
            "each pass leaks into the others' predictions and the model looks too good: keep a "
            "stimulus in one fold. If it uses history, the oracle is no ceiling for it."
        )
    if responses.options == 2 and score.deviance.value > responses.chance:
        opposite = -2 * responses.count @ np.log(np.maximum(1 - score.given, 1e-300))
        centred = responses.count * (responses.option - responses.rates[1])
        spread = np.cov(predicted, fweights=responses.count) * responses.rates.prod()
        against = centred @ predicted < -3 * np.sqrt(spread * responses.trials) - 1e-9
        if against and opposite < score.deviance.value * responses.trials - CLEARLY:
            doubts.append(
                f"{name!r} is worse than chance, and its opposite is better. "
                "Does it give the probability of the other label? See --positive."
            )
    return doubts
