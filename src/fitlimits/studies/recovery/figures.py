"""The figure of the recovery study."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from fitlimits.plotting import (
    BLUE,
    GREEN,
    MARKERS,
    ORANGE,
    WIDTH,
    legend_below,
    log_x,
    plain_ticks,
    styled,
)

_KERNELS = {
    "rbf": ("RBF", BLUE, "-"),
    "rational_quadratic": ("Rational quadratic", ORANGE, "-."),
    "spectral_mixture": ("Spectral mixture", GREEN, "--"),
}


@styled
def kernel_recovery(table: pd.DataFrame) -> Figure:
    """Draw the error of the learned kernel against the number of simulated people."""
    figure = Figure(figsize=(WIDTH, 3.2))
    fewest, most = table["people"].min(), table["people"].max()
    ticks = [n for n in (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000) if fewest / 3 < n < 3 * most]
    measures = {
        "kernel_error": "RMS error of the correlation",
        "lengthscale_error": "Relative error of the length-scale",
    }
    for axes, (measure, title) in zip(figure.subplots(1, 2), measures.items(), strict=True):
        for (name, rows), marker in zip(table.groupby("family"), MARKERS, strict=False):
            label, colour, _ = _KERNELS[name]
            error = rows[f"{measure}_se"]
            axes.errorbar(
                rows["people"], rows[measure], error, color=colour, marker=marker, label=label
            )
        axes.set(xlabel="Simulated people", ylabel=title, yscale="log")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        plain_ticks(axes.yaxis)
        log_x(axes, ticks)
    legend_below(figure, figure.axes[0], 3)
    return figure
