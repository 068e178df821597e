"""Is a known kernel recovered from simulated people?"""

from functools import partial

import numpy as np
import pandas as pd

from fitlimits.human_kernel.conditional import OWN, Curve, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.learning import learn
from fitlimits.seeds import generator

# The progressive task's default design, on a span of 1. Lengthscales and periods are in points.
GIVEN, POINTS = 20, 53
X = np.linspace(0, 1, POINTS)
_SHARED = [0, 0, 1, np.log(0.05), np.log(0.05)]  # mean, slope, signal variance and the noises
TRUTHS = {
    "rbf": np.log([6 * X[1]]),
    "rational_quadratic": np.log([4 * X[1], 1]),
    "spectral_mixture": np.log(
        [*X[[15, 20, 3]], 1e-3, 1 / X[11], 1e-3, 0.5, 0.4, 0.1]  # a trend, a wave and a ripple
    ),
}


def recovery_table(name: str, people: int, runs: int, seed: int) -> pd.DataFrame:
    """Return the error of one family's kernel as learned from so many people, in one row."""
    family, truth = FAMILIES[name], np.append(_SHARED, TRUTHS[name])
    rows = []
    for run in range(runs):
        rng = generator(seed, "recovery", name, people, run)
        (given,) = draw_curves(family, truth, Curve(0, X[:GIVEN], np.empty(0), 0), 1, rng)
        drawn = draw_curves(family, truth, Curve(0, X, given, GIVEN), people, rng)
        curves = [Curve(i, X, np.append(given, y), GIVEN) for i, y in enumerate(drawn)]
        learned = learn(curves, [name], partial(generator, 0, "kernel"), folds=1)[name].parameters[
            OWN:
        ]
        lags = X[: POINTS - GIVEN]
        found, true = (family.correlation(np.exp(own), lags)[0] for own in (learned, TRUTHS[name]))
        gap = found - true
        # A mixture has no single lengthscale.
        miss = abs(np.expm1(learned[0] - TRUTHS[name][0])) if len(learned) < 3 else np.nan
        rows.append((name, people, np.sqrt((gap**2).mean()), miss, np.heaviside(0.1 - miss, 1)))
    columns = ["family", "people", "kernel_error", "lengthscale_error", "within_10_percent"]
    grouped = pd.DataFrame(rows, columns=columns).groupby(columns[:2])
    return grouped.mean().join(grouped.sem().add_suffix("_se")).assign(runs=runs).reset_index()
