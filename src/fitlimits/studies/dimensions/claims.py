"""Claim G7, which the supplement suggests without testing."""

import numpy as np

from fitlimits.studies.verdict import (
    Claim,
    Config,
    Finding,
    Tables,
    critical,
    not_tested,
    verdict,
)


def _stronger_in_higher_dimensions(tables: Tables, config: Config) -> Finding:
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
        kinds.append(f"{stronger[own].sum()} of {own.sum()} cases (changes of {ends})")
    measured = (
        f"With the RBF kernel, going from {lowest} to {highest} dimensions clearly raises the "
        f"over-estimate in {kinds[0]} with one shared length-scale, and in {kinds[1]} with one for "
        "each dimension."
    )
    if not stronger.any() and error.max() > 0.5:
        return not_tested("more datasets", measured)
    return Finding(measured, verdict(stronger.all(), stronger.any()))


PAPER_KEYS = ("gp.lengthscale", "gp.signal_sd", "gp.noise_sd", "gp.lengthscale_bounds")
CLAIMS = (
    Claim(
        "G7",
        "Under-fitting may be stronger in higher dimensions.",
        "Suggested, not tested",
        "Reproduced if the bias in the most dimensions is positive and exceeds that in the fewest "
        "beyond Monte Carlo error (5% over all comparisons) in every setting; partly if in some.",
        _stronger_in_higher_dimensions,
        ("gp_dimensions",),
    ),
)
