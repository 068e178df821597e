"""Claim G7, which the supplement suggests without testing."""

import numpy as np

from fitlimits.studies.reporting import how_many, plus_minus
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
    table = table.set_index(["dimension", "lengthscales", "design", "n"]).sort_index()
    low, high = table.loc[fewest], table.loc[most]
    rise, error = high["bias"] - low["bias"], np.hypot(high["bias_se"], low["bias_se"])
    stronger = np.minimum(above(rise, 0, error), above(high["bias"], 0, high["bias_se"]))
    counts, changes = {}, {}
    for kind in "shared", "separate":
        own = rise.index.get_level_values("lengthscales") == kind
        counts[kind] = how_many((stronger[own] == HOLDS).sum(), own.sum(), "settings")
        ends = rise[own].idxmin(), rise[own].idxmax()
        changes[kind] = " to ".join(plus_minus(rise[end], error[end], 2) for end in ends)
    return judge(
        fully=stronger.min(),
        partly=stronger.max(),
        measured=f"From {fewest} to {most} dimensions, the bias changes by {changes['separate']} "
        f"with a length-scale for each dimension, and by {changes['shared']} with one shared "
        "length-scale. A setting is one number of points in one of the two cubes.",
        fact=f"Going from {fewest} to {most} dimensions clearly raises the over-estimate in "
        f"{counts['separate']} if each has its own length-scale, and in {counts['shared']} if they "
        "share one",
        conclusions=(
            "so it is stronger throughout",
            "so it depends on the model",
            "so it is nowhere stronger",
        ),
        need="more datasets in extensions.dimensions.datasets",
    )


PAPER_KEYS = ("gp.lengthscale", "gp.signal_sd", "gp.noise_sd", "gp.lengthscale_bounds")
CLAIMS = (
    Claim(
        "G7",
        "Under-fitting may be stronger when the curve has more inputs, or dimensions.",
        "It suggests this without a test.",
        "Reproduced if, in every setting, the bias in the most dimensions is positive and above "
        "that in the fewest; partly if in some settings.",
        _stronger_in_higher_dimensions,
        ("gp_dimensions", "dimensions_table"),
    ),
)
