"""Tables that need no simulation: the calibrated observers, and the paper's arithmetic."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import bdtr

from fitlimits.oracle.calibration import calibrate_all
from fitlimits.oracle.consistency import deviance_bounds, model_consistency_bounds
from fitlimits.oracle.deviance import expected_deviance
from fitlimits.oracle.simulation import Design


def calibration_table(
    models: Sequence[dict[str, Any]], consistencies: Sequence[float], design: Design
) -> pd.DataFrame:
    """Return each condition's observer and its exact expected deviance over the design's trials."""
    return pd.DataFrame(
        {
            "model": model,
            "target_consistency": consistency,
            **asdict(observer),
            "expected_deviance": design.trials * observer.expected_deviance(),
        }
        for (model, consistency), observer in calibrate_all(models, consistencies).items()
    )


def bounds_table() -> pd.DataFrame:
    """Set the bounds' formulas beside what the paper's two extreme laws give by direct summation.

    The lower law puts μ at 0, ½ and 1; the upper law at two points mirrored around ½.
    """
    rows = []
    for consistency in np.arange(50, 101) / 100:
        guessing, offset = 2 * (1 - consistency), np.sqrt((consistency - 0.5) / 2)
        laws = {
            "lower": ([0, 0.5, 1], [(1 - guessing) / 2, guessing, (1 - guessing) / 2]),
            "upper": ([0.5 - offset, 0.5 + offset], [0.5, 0.5]),
        }
        row = {"consistency": consistency}
        formulas = deviance_bounds(consistency), model_consistency_bounds(consistency)
        for (name, law), bound, agreement in zip(laws.items(), *formulas, strict=True):
            mu, weights = np.array(law)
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
    """
    quantiles = [0.025, 0.975]
    ends = np.searchsorted(bdtr(np.arange(pairs + 1), pairs, consistency), quantiles) / pairs
    lower = [trials * deviance_bounds(end)[0] for end in ends]
    return pd.DataFrame({"quantile": quantiles, "consistency": ends, "lower": lower})
