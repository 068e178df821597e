"""Tables that need no simulation: the calibrated observers, and the paper's arithmetic."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from fitlimits.oracle.beta import SIZE_RANGE, WIDE_SIZE_RANGE, beta_deviance, beta_estimate
from fitlimits.oracle.consistency import deviance_bounds, model_consistency_bounds
from fitlimits.oracle.counts import Counts, binomial
from fitlimits.oracle.deviance import expected_deviance
from fitlimits.oracle.recipe import MIN_MIXED, recipe_posterior
from fitlimits.oracle.simulation import Design
from fitlimits.studies.observers import calibrate_all


def calibration_table(
    models: Sequence[dict[str, Any]], consistencies: Sequence[float], design: Design
) -> pd.DataFrame:
    """Return each condition's observer and its exact expected deviance over the design's trials."""
    return pd.DataFrame(
        {
            "model": model,
            "target_consistency": consistency,
            **vars(observer),
            "link": models[model - 1]["link"],
            "expected_deviance": design.trials * observer.expected_deviance(),
        }
        for (model, consistency), observer in calibrate_all(models, consistencies).items()
    )


def bounds_table() -> pd.DataFrame:
    """Set the bounds' formulas beside direct sums over the paper's two extreme distributions of μ.

    That of the lower bound puts μ at 0, ½ and 1, and that of the upper at two points mirrored
    around ½. The columns with `_law_` in their names hold the sums. Deviances are of one trial.
    """
    rows = []
    for consistency in np.arange(50, 101) / 100:
        guessing, offset = 2 * (1 - consistency), np.sqrt((consistency - 0.5) / 2)
        distributions = {
            "lower": ([0, 0.5, 1], [(1 - guessing) / 2, guessing, (1 - guessing) / 2]),
            "upper": ([0.5 - offset, 0.5 + offset], [0.5, 0.5]),
        }
        row = {"consistency": consistency}
        formulas = deviance_bounds(consistency), model_consistency_bounds(consistency)
        for name, bound, agreement in zip(distributions, *formulas, strict=True):
            mu, weights = np.array(distributions[name])
            row |= {
                name: bound,
                f"{name}_model_consistency": agreement,
                f"{name}_law_consistency": weights @ (mu**2 + (1 - mu) ** 2),
                f"{name}_law_deviance": weights @ expected_deviance(mu),
                f"{name}_law_model_consistency": weights @ np.maximum(mu, 1 - mu),
            }
        rows.append(row)
    return pd.DataFrame(rows)


def sampling_range_table(
    pairs: int = 400, consistency: float = 0.75, trials: int = 2000
) -> pd.DataFrame:
    """Return the exact central 95% range of estimated consistency, and the lower bound there.

    The defaults are the paper's worked example, which is claim O6, and so are not settings.
    `rounded_lower` is the bound at the consistency rounded to two digits, as the paper has it.
    """
    quantiles = [0.025, 0.975]
    ends = np.searchsorted(bdtr(np.arange(pairs + 1), pairs, consistency), quantiles) / pairs
    lower, rounded = ([trials * deviance_bounds(c)[0] for c in at] for at in (ends, ends.round(2)))
    return pd.DataFrame(
        {"quantile": quantiles, "consistency": ends, "lower": lower, "rounded_lower": rounded}
    )


def prior_table() -> pd.DataFrame:
    """Return how the beta estimate of one trial's deviance depends on its prior, as data grow.

    The data are double-pass counts in the ratio 3 : 2 : 3, so the consistency is 0.75 and the
    likelihood peaks at Beta(½, ½). `beta` follows the paper's recipe. `estimate` is the accurate
    integral with a + b in SIZE_RANGE, and `wide_estimate` in WIDE_SIZE_RANGE. The two shares are
    exact, over all experiments of this size on an observer who gives those counts on average.
    """
    rows = []
    for stimuli in 8, 16, 40, 400, 4000:
        counts = Counts(np.full(3, 2), np.arange(3), np.array([3, 2, 3]) * stimuli // 8)
        recipe = recipe_posterior(counts)
        rows.append(
            {
                "repeated_stimuli": stimuli,
                "estimate": beta_estimate(counts, SIZE_RANGE).deviance,
                "wide_estimate": beta_estimate(counts, WIDE_SIZE_RANGE).deviance,
                "maximum_likelihood": float(beta_deviance(np.array(0.5), np.array(0.5))),
                "beta": recipe.estimate().deviance if recipe else np.nan,
                "no_mode_share": bdtr(MIN_MIXED - 1, stimuli, 0.25),
                "no_maximum_share": _no_maximum_share(stimuli),
            }
        )
    return pd.DataFrame(rows)


def _no_maximum_share(stimuli: int) -> float:
    """Return the chance that the likelihood of so many double passes has no maximum in a and b.

    A stimulus gets 0, 1 or 2 yes answers with the chances ⅜, ¼ and ⅜. For the counts C₀, C₁ and C₂
    of these, the likelihood rises towards a + b = 0 if C₁ = 0, and towards infinity if C₁² ≥ 4C₀C₂.
    """
    mixed = np.arange(stimuli + 1)
    rest = stimuli - mixed  # C₀ + C₂. The inequality holds if either is at most `few`.
    few = (rest - np.sqrt(np.maximum(rest**2 - mixed**2, 0))) // 2
    chances = np.where(mixed == 0, 1, np.minimum(2 * bdtr(few, rest, 0.5), 1))
    return float(chances @ binomial(stimuli, mixed, np.array([0.25]))[:, 0])
