"""Claims G6 and G7, which the Gaussian process supplement suggests without testing."""

import numpy as np

from fitlimits.studies.gp.claims import SMALL_N
from fitlimits.studies.verdict import Claim, Finding, Tables, critical, not_tested, verdict


def _sampling_removes_bias(tables: Tables) -> Finding:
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


def _stronger_in_higher_dimensions(tables: Tables) -> Finding:
    table = tables("extensions/dimensions.csv").set_index(
        ["dimension", "design", "lengthscales", "n"]
    )
    lowest, highest = min(table.index)[0], max(table.index)[0]
    if lowest == highest:
        return not_tested("two or more dimensions")
    low, high = table.loc[lowest], table.loc[highest]
    rise, error = high["bias"] - low["bias"], np.hypot(high["bias_se"], low["bias_se"])
    stronger = (rise > critical(len(rise)) * error) & (high["bias"] > 0)
    kinds = []
    for kind in "shared", "separate":
        own = rise.index.get_level_values("lengthscales") == kind
        ends = " to ".join(
            f"{rise[i]:+.2f} ± {error[i]:.2f}" for i in (rise[own].idxmin(), rise[own].idxmax())
        )
        kinds.append(f"{stronger[own].sum()} of {own.sum()} with {kind} length-scales ({ends})")
    return Finding(
        f"From {lowest} to {highest} dimensions, the bias clearly rises in these settings: "
        f"{'; '.join(kinds)}.",
        verdict(stronger.all(), stronger.any()),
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
    Claim(
        "G7",
        "Under-fitting may be stronger in higher dimensions.",
        "Suggested, not tested",
        "Reproduced if the bias in the most dimensions is positive and exceeds that in the fewest "
        "beyond Monte Carlo error (5% over all comparisons) in every setting; partly if in some.",
        _stronger_in_higher_dimensions,
    ),
)
