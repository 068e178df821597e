"""Claim G6, which the supplement suggests without testing."""

import numpy as np
import pandas as pd

from fitlimits.studies.reporting import percent, plus_minus
from fitlimits.studies.verdict import (
    FAILS,
    MIN_DATASETS,
    NEGLIGIBLE,
    SMALL_N,
    Claim,
    Config,
    Finding,
    Tables,
    below,
    judge,
    not_tested,
)


def _mean_absolute_bias(rows: pd.DataFrame) -> pd.Series:
    """Return one estimator's mean |bias| over truths and sizes, and its standard error.

    Truths are independent. Sizes share datasets, so their errors are taken as fully correlated.
    """
    errors = rows.groupby("true_lengthscale")["bias_se"].mean()
    return pd.Series(
        {"size": rows["bias"].abs().mean(), "se": np.linalg.norm(errors) / len(errors)}
    )


def _sampling_removes_bias(results: Tables, config: Config) -> Finding:
    """Is each uniform prior's bias negligible at small n, or at least half the paper's fit's?"""
    table = results("extensions/estimators.csv")
    uniform = table[table["n"].between(*SMALL_N) & table["estimator"].str.startswith("uniform")]
    if uniform.empty or config["extensions"]["estimators"]["datasets"] < MIN_DATASETS:
        return not_tested(f"a size from 3 to 10, with at least {MIN_DATASETS} datasets")
    local = results("extensions/local_bias.csv")
    paper, paper_se = _mean_absolute_bias(local[local["n"].isin(uniform["n"])])
    priors = uniform.groupby("estimator").apply(_mean_absolute_bias)
    removed = below(uniform["bias"].abs(), NEGLIGIBLE, uniform["bias_se"])
    halved = below(priors["size"], paper / 2, np.hypot(priors["se"], paper_se / 2))
    best, worst = priors["size"].idxmin(), priors["size"].idxmax()

    def described(estimator: str) -> str:
        _, longest, summary = estimator.split("_")
        size, error = priors.loc[estimator]
        return f"{plus_minus(size, error, 2)} (the posterior {summary}, with a limit of {longest})"

    return judge(
        fully=removed.min(),
        partly=halved.max(),
        measured=f"From 3 to 10 points, the mean size of the bias runs from {described(best)} to "
        f"{described(worst)}, against {plus_minus(paper, paper_se, 2)} for the paper's fit, which "
        f"is noisier and so got {local['datasets'].max():,} datasets here. Taking each "
        "prior, true length-scale and number of points on its own, the bias is clearly over 0.1 in "
        f"{percent((removed == FAILS).mean(), 0)} of them.",
        fact=f"Averaging leaves a bias of {priors['size'].min():.1f} to {priors['size'].max():.1f} "
        f"in log length-scale, depending on the prior's limit, where the paper's fit has "
        f"{paper:.1f}",
        conclusions=(
            "so it is negligible under every limit",
            "so it is not removed, but the best limit halves it",
            "so it is not removed, or even halved",
        ),
        need="more datasets in extensions.estimators.datasets",
    )


PAPER_KEYS = ("gp.signal_sd", "gp.noise_sd", "gp.lengthscale_bounds")
CLAIMS = (
    Claim(
        "G6",
        "Averaging over length-scales under a vague uniform prior, in place of taking the best "
        "one, removes the bias.",
        "It suggests this without a test.",
        "Reproduced if, from 3 to 10 points, every uniform prior leaves a bias under 0.1 at every "
        "true length-scale; partly if some uniform prior halves the mean size of the bias.",
        _sampling_removes_bias,
        ("gp_estimators", "estimators_table"),
    ),
)
