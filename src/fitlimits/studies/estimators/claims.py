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
    return Finding(
        f"Clearly biased in {clear.sum()} of {len(clear)} cases. Mean |bias| runs from "
        f"{size[best]:.2f} ± {error[best]:.2f} ({best}) to {size[worst]:.2f} ± {error[worst]:.2f} "
        f"({worst}), against {size['local_ml']:.2f} ± {error['local_ml']:.2f} for the paper's fit.",
        verdict(not clear.any(), size[best] < size["local_ml"] / 2),
    )


PAPER_KEYS = tuple(
    f"gp.{key}"
    for key in (
        "datasets",
        "max_n",
        "lengthscale",
        "signal_sd",
        "noise_sd",
        "diagnostics.profile_n",
    )
)
CLAIMS = (
    Claim(
        "G6",
        "Sampling under a vague uniform prior removes the bias.",
        "Suggested, not tested",
        "For n from 3 to 10 and every true length-scale: reproduced if no uniform prior leaves a "
        "bias clearly over 0.1; partly if some range at least halves the mean |bias|.",
        _sampling_removes_bias,
    ),
)
