"""The figure of `plan`."""

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import GREY, MARKERS, log_x, styled


@styled
def planned_widths(designs: pd.DataFrame) -> Figure:
    """Draw the expected widths against the passes. The paper's design has hollow marks."""
    figure = Figure(figsize=(6, 3.8))
    axes = figure.subplots()
    mixed = designs["single_trials"] >= designs["passes"]
    rows, paper = designs[~mixed], designs[mixed]
    series = {
        "width": "95% interval around the bounds",
        "beta_width": "95% interval of the beta estimate",
        "sharp_width": "Sharp bounds",
    }
    for (column, label), marker in zip(series.items(), MARKERS, strict=False):
        (line,) = axes.plot(rows["passes"], rows[column], marker=marker, label=label)
        axes.plot(paper["passes"], paper[column], marker, color=line.get_color(), fillstyle="none")
    if mixed.any():
        axes.plot([], [], "o", color=GREY, fillstyle="none", label="With 60% of trials shown once")
    log_x(axes, rows["passes"])
    axes.set(xlabel="Passes of each stimulus", ylabel="Mean width, in total deviance")
    axes.set(title=f"{rows['trials'].iloc[0]} simulated trials", ylim=(0, None))
    axes.legend()
    return figure
