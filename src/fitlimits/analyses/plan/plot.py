"""The figure of `plan`."""

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import GREY, MARKERS, log_x, styled


@styled
def planned_widths(designs: pd.DataFrame) -> Figure:
    """Draw the expected widths, and any power, against the passes. Hollow: the paper's design."""
    panels = 1 + ("power" in designs)
    figure = Figure(figsize=(1.5 + 4.5 * panels, 3.8))
    axes, *others = figure.subplots(1, panels, squeeze=False)[0]
    mixed = designs["single_trials"] >= designs["passes"]
    rows, paper = designs[~mixed], designs[mixed]
    series = {
        "width": "95% interval around the bounds",
        "sharp_width": "Sharp bounds",
    }
    for (column, label), marker in zip(series.items(), MARKERS, strict=False):
        (line,) = axes.plot(rows["passes"], rows[column], marker=marker, label=label)
        axes.plot(paper["passes"], paper[column], marker, color=line.get_color(), fillstyle="none")
    if mixed.any():
        axes.plot([], [], "o", color=GREY, fillstyle="none", label="With 60% of trials shown once")
    for power in others:
        power.plot(rows["passes"], 100 * rows["power"], "o-", color=GREY)
        power.plot(paper["passes"], 100 * paper["power"], "o", color=GREY, fillstyle="none")
        power.set(title="Power to notice the model", ylabel="Runs with p < 0.05 (%)", ylim=(0, 103))
    for panel in figure.axes:
        log_x(panel, rows["passes"])
        panel.set_xlabel("Passes of each stimulus")
    axes.set_ylabel("Mean width, in total deviance")
    axes.set(title=f"{rows['trials'].iloc[0]} simulated trials", ylim=(0, None))
    axes.legend()
    return figure
