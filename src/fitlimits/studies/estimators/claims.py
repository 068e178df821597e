"""Claim G6, which the supplement suggests without testing."""

import numpy as np

from fitlimits.studies.estimators.local_bias import uniform_against_local, uniform_priors
from fitlimits.studies.reporting import fixed, percent, plus_minus, spanned
from fitlimits.studies.verdict import (
    FAILS,
    MIN_DATASETS,
    NEGLIGIBLE,
    Claim,
    Config,
    Finding,
    Tables,
    below,
    judge,
    not_tested,
)


def _sampling_removes_bias(results: Tables, config: Config) -> Finding:
    """Is each uniform prior's bias negligible at small n, or half the paper's fit's there?"""
    table = results("extensions/estimators.csv")
    uniform = uniform_priors(table)
    if uniform.empty or config["extensions"]["estimators"]["datasets"] < MIN_DATASETS:
        return not_tested(f"a size from 3 to 10, with at least {MIN_DATASETS} datasets")
    priors = uniform_against_local(table, results("extensions/local_bias.csv"))
    if priors["local_se"].hasnans:
        return not_tested("fits that find more than noise, at every true length-scale")
    removed = below(uniform["bias"].abs(), NEGLIGIBLE, uniform["bias_se"])
    error = np.hypot(priors["size_se"], priors["local_se"] / 2)
    halved = below(priors["size"], priors["local"] / 2, error)
    best = priors.iloc[(priors["size"] / priors["local"]).argmin()]

    def spread(column: str) -> str:
        return spanned(fixed(end, 2) for end in priors[column].agg(["min", "max"]))

    return judge(
        fully=removed.min(),
        partly=halved.max(),
        measured=f"Against the paper's fit with the same limit, the posterior {best['summary']} "
        f"with a limit of {best['limit']:g} does best. The mean size of its bias is "
        f"{plus_minus(best['size'], best['size_se'], 2)}, and the fit's is "
        f"{plus_minus(best['local'], best['local_se'], 2)}. Taking each prior, true length-scale "
        "and number of points on its own, the bias is clearly over 0.1 in "
        f"{percent((removed == FAILS).mean(), 0)} of them.",
        fact=f"Averaging leaves a bias of {spread('size')} in log length-scale, where the paper's "
        f"fit with the same limit on the length-scale has {spread('local')}",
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
        "true length-scale; partly if some uniform prior halves the mean size of the bias, against "
        "the paper's fit with the same limit.",
        _sampling_removes_bias,
        ("uniform_priors", "gp_estimators"),
    ),
)
