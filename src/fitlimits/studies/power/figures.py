"""The figure of the study of power."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import MARKERS, TRUTH, WIDTH, legend_below, styled

# The model, the column, the title and the rate that is promised.
_PANELS = (
    ("oracle", "rejected", "a. False alarms", 5),
    ("imperfect", "rejected", "b. Power", None),
    ("imperfect", "variance_share_coverage", "c. Coverage: variance share", 95),
    ("imperfect", "gap_coverage", "d. Coverage: gap", 95),
)


@styled
def oracle_power(table: pd.DataFrame) -> Figure:
    """Draw the level, the power and two coverages, for each design and law of μ."""
    figure = Figure(figsize=(WIDTH, 5))
    designs = table[["stimuli", "passes"]].drop_duplicates().to_numpy()
    laws = table["law"].unique()
    for axes, (model, column, title, promise) in zip(
        figure.subplots(2, 2, sharex=True).flat, _PANELS, strict=True
    ):
        for law, marker, shift in zip(
            laws, MARKERS, np.linspace(-0.25, 0.25, len(laws)), strict=False
        ):
            rows = table[(table["law"] == law) & (table["model"] == model)]
            rates, errors = 100 * rows[column], 100 * rows[f"{column}_se"]
            places = np.arange(len(rows)) + shift
            axes.errorbar(places, rates, errors, fmt=marker, label=law.capitalize())
        if promise:
            axes.axhline(promise, color=TRUTH, linewidth=1)
        axes.set_xticks(range(len(designs)), [f"{n} × {passes}" for n, passes in designs])
        axes.set(title=title, ylabel="Runs (%)")
    for axes in figure.axes[:2]:
        axes.set_ylim(bottom=0)
    for axes in figure.axes[2:]:
        axes.set_xlabel("Stimuli × passes")
    legend_below(figure, figure.axes[0], 3)
    return figure
