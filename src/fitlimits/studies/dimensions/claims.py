"""Claim G7, which the supplement suggests without testing."""

import numpy as np

from fitlimits.studies.reporting import fixed, how_many, spanned
from fitlimits.studies.verdict import (
    HOLDS,
    MIN_DATASETS,
    Claim,
    Config,
    Finding,
    Tables,
    above,
    judge,
    not_tested,
)


def _stronger_in_higher_dimensions(results: Tables, config: Config) -> Finding:
    """Compare the bias in the most dimensions with that in the fewest, in each setting."""
    table = results("extensions/dimensions.csv")
    fewest, most = table["dimension"].min(), table["dimension"].max()
    if fewest == most or config["extensions"]["dimensions"]["datasets"] < MIN_DATASETS:
        return not_tested(f"two or more dimensions, with at least {MIN_DATASETS} datasets")
    if table["bias_se"].hasnans:
        return not_tested("fits that find more than noise, in every setting")
    table = table.set_index(["dimension", "lengthscales", "design", "n"]).sort_index()
    low, high = table.loc[fewest], table.loc[most]
    rise, error = high["bias"] - low["bias"], np.hypot(high["bias_se"], low["bias_se"])
    stronger = np.minimum(above(rise, 0, error), above(high["bias"], 0, high["bias_se"]))
    outcomes, counts, changes = {}, {}, {}
    for kind in "shared", "separate":
        own = rise.index.get_level_values("lengthscales") == kind
        outcomes[kind] = stronger[own].max()
        counts[kind] = how_many((stronger[own] == HOLDS).sum(), own.sum(), "setting")
        changes[kind] = spanned(fixed(end, 2) for end in rise[own].agg(["min", "max"]))
    return judge(
        fully=outcomes["shared"],
        partly=outcomes["separate"],
        measured=f"From {fewest} to {most} dimensions, the bias changes by {changes['shared']} "
        f"with one shared length-scale, and by {changes['separate']} with one for each dimension. "
        "A setting is one number of points in one of the two cubes.",
        fact=f"Going from {fewest} to {most} dimensions clearly raises the over-estimate in "
        f"{counts['shared']} with the paper's one length-scale, and in {counts['separate']} with "
        "one for each dimension",
        conclusions=(
            "so it can be stronger, as the paper suggests",
            "so it is stronger only with a kernel that the paper does not use",
            "so it is nowhere stronger",
        ),
        need="more datasets in extensions.dimensions.datasets",
    )


PAPER_KEYS = ("gp.lengthscale", "gp.signal_sd", "gp.noise_sd", "gp.lengthscale_bounds")
CLAIMS = (
    Claim(
        "G7",
        "Under-fitting may be stronger when the curve has more inputs, or dimensions.",
        "It raises this as a possibility, without a test. Its kernel has one length-scale.",
        "Reproduced if, with one length-scale, there is a setting in which the bias in the most "
        "dimensions is positive and above that in the fewest; partly if that needs a length-scale "
        "for each dimension.",
        _stronger_in_higher_dimensions,
        ("gp_dimensions", "dimensions_table"),
    ),
)
