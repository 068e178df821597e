"""The oracle paper's figure."""

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import (
    BLUE,
    GREEN,
    ORANGE,
    TRUTH,
    legend_below,
    styled,
)

_SERIES = {
    "upper": ("Upper bound", ORANGE, "v", "--"),
    "beta": ("Beta estimate", BLUE, "s", "-"),
    "computed": ("Computed from the true μ", TRUTH, "o", "-"),
    "lower": ("Lower bound", GREEN, "^", "--"),
}


@styled
def oracle_deviance(summary: pd.DataFrame) -> Figure:
    """Draw mean deviance by model, with one panel for each consistency."""
    panels = summary.groupby("target_consistency")
    figure = Figure(figsize=(7, 0.9 + 2.2 * len(panels)))
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, (consistency, rows) in zip(column, panels, strict=True):
        for index, (name, (label, colour, marker, line)) in enumerate(_SERIES.items()):
            x = rows["model"] + 0.04 * (index - 1.5)
            look = {"color": colour, "marker": marker, "linestyle": line, "linewidth": 1}
            axes.errorbar(x, rows[name], rows[f"{name}_se"], capsize=2, label=label, **look)
        axes.set(title=f"Consistency {consistency:g}", ylabel="Deviance")
    column[-1].set_xticks(summary["model"].unique())
    column[-1].set_xlabel("Observer model (means of simulated runs ± 1 standard error)")
    legend_below(figure, column[0], 4)
    return figure
