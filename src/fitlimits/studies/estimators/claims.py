"""Claim G6, which the supplement suggests without testing."""

from fitlimits.studies.verdict import (
    SMALL_N,
    Claim,
    Config,
    Finding,
    Tables,
    critical,
    not_tested,
    verdict,
)


def _sampling_removes_bias(tables: Tables, config: Config) -> Finding:
    table = tables("extensions/estimators.csv")
    small = table[table["n"].between(*SMALL_N)].set_index("estimator")
    if small.empty:
        return not_tested("a size from 3 to 10")
    uniform = small[small.index.str.startswith("uniform")]
    clear = uniform["bias"].abs() - critical(len(uniform)) * uniform["bias_se"] > 0.1
    size = small["bias"].abs().groupby("estimator").mean()
    error = small["bias_se"].groupby("estimator").mean()  # an upper limit: the sizes share data
    sizes = size[uniform.index.unique()]
    best, worst = sizes.idxmin(), sizes.idxmax()
    measured = (
        f"With the RBF kernel, a uniform prior leaves a clear bias in {clear.sum()} of "
        f"{len(clear)} cases. The mean |bias| runs from {size[best]:.2f} ± {error[best]:.2f} "
        f"({_words(best)}) to {size[worst]:.2f} ± {error[worst]:.2f} ({_words(worst)}), against "
        f"{size['local_ml']:.2f} ± {error['local_ml']:.2f} for the paper's fit."
    )
    if not clear.any() and 2 * uniform["bias_se"].max() > 0.1:
        return not_tested("more datasets", measured)
    return Finding(measured, verdict(not clear.any(), size[best] < size["local_ml"] / 2))


def _words(estimator: str) -> str:
    _, longest, summary = estimator.split("_")
    return f"the posterior {summary}, with a prior up to {longest}"


PAPER_KEYS = ("gp.signal_sd", "gp.noise_sd", "gp.lengthscale_bounds")
CLAIMS = (
    Claim(
        "G6",
        "Averaging over length-scales under a vague uniform prior, in place of taking the best "
        "one, removes the bias.",
        "Suggested, not tested",
        "For n from 3 to 10 and every true length-scale: reproduced if no uniform prior leaves a "
        "bias clearly over 0.1; partly if some range at least halves the mean |bias|.",
        _sampling_removes_bias,
        ("gp_estimators",),
    ),
)
