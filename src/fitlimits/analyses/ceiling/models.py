"""Score a researcher's models against the oracle."""

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling.result import Ceiling, ModelScore
from fitlimits.analyses.results import Interval
from fitlimits.oracle.beta import BetaEstimate
from fitlimits.oracle.deviance import CHANCE, deviance
from fitlimits.oracle.share import margin, share_interval
from fitlimits.oracle.sharp import SharpBounds
from fitlimits.tables.rows import row_name

BASELINES = ("chance", "constant_rate")
CAUTION = (
    "D − D_oracle, or a share, quoted alone can mislead: the oracle's deviance is only as precise "
    "as the consistency.\nQuote each model's deviance beside the oracle's interval."
)


def score_models(
    rows: pd.DataFrame,
    predictions: pd.DataFrame,
    beta: BetaEstimate,
    sharp: SharpBounds,
    record: Ceiling,
) -> None:
    """Add the baselines and each column of `predictions` to the record's `models`."""
    passes, positives = rows["passes"].to_numpy(), rows["positives"].to_numpy()
    trials, warnings = passes.sum(), record.warnings
    stimuli = pd.factorize(rows["stimulus"])[0]
    baselines = dict(zip(BASELINES, (0.5, positives.sum() / trials), strict=True))
    record.caution = CAUTION.replace("\n", " ")
    explainable = (record.consistency or 0) > 0.5 and stimuli.max() > 0
    if not explainable:
        warnings.append("No shares: they need consistency above one half and two or more stimuli.")
    elif sharp.interval[1] > CHANCE - 1e-6:
        warnings.append("The oracle may be no better than chance, so the shares are unreliable.")

    for name, column in pd.DataFrame(baselines, rows.index).join(predictions).items():
        score = record.models[name] = ModelScore()
        if (invalid := ~column.between(0, 1)).any():
            warnings.append(
                f"{name!r} is not scored: {invalid.sum()} of its predictions are missing or "
                f"outside 0 to 1, the first in {row_name(rows.index, invalid.idxmax())}."
            )
            continue
        deviances = deviance(column.to_numpy(), positives, passes)
        if (certain := column.isin([0, 1]).sum()) and name not in BASELINES:
            wrong = np.isinf(deviances).sum()
            effect = (
                f"{wrong} were wrong, so its deviance is infinite" if wrong else "all came true"
            )
            warnings.append(f"{certain} predictions of {name!r} are exactly 0 or 1; {effect}.")
            if wrong:
                continue
        mean = deviances.sum() / trials
        score.deviance, score.deviance_per_trial = deviances.sum(), mean
        if (
            mean > CHANCE
            and deviance(1 - column.to_numpy(), positives, passes).sum() < CHANCE * trials
        ):
            warnings.append(
                f"{name!r} is worse than chance, and its opposite is better. "
                "Does it give the probability of the other label? See --positive."
            )
        if not explainable:
            continue
        error = margin(np.bincount(stimuli, deviances), np.bincount(stimuli, passes))
        if name == "chance":  # exactly, without the rounding of a sum
            mean, error = CHANCE, 0.0
        score.share = (CHANCE - mean) / (CHANCE - beta.deviance)
        by_beta = share_interval(mean, error, (beta.deviance,) * 2, beta.interval)
        by_bounds = share_interval(mean, error, (sharp.lower, sharp.upper), sharp.interval)
        score.share_interval = by_beta and Interval(*by_beta)
        score.share_bounds_interval = by_bounds and Interval(*by_bounds)
        if mean + error < sharp.interval[0] and name not in BASELINES:
            warnings.append(
                f"{name!r} beats the oracle. Its predictions may not be cross-validated, or it "
                "uses something besides the stimulus, such as earlier responses."
            )
