"""The figure of `lengthscale`."""

from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import BLUE, GREY, ORANGE, legend_below, plain_ticks, styled

MAX_ROWS = 24


@dataclass(frozen=True)
class Panel:
    """One group along one x column: series by x, the profile by lengthscale, and the estimates."""

    group: str
    label: str
    points: pd.Series
    bands: pd.DataFrame
    profile: pd.Series
    maximum: float
    recommended: float
    low: float
    high: float


@styled
def lengthscale_fits(panels: list[Panel], y: str, complete: bool) -> Figure:
    """Draw both fits with their predictive bands, beside the likelihood profile."""
    figure = Figure(figsize=(10, 0.6 + 2.8 * len(panels)))
    grid = figure.subplots(len(panels), 2, squeeze=False, width_ratios=[3, 2])
    fits = (
        ("maximum", "Maximum likelihood", ORANGE, "--"),
        ("recommended", "Recommended", BLUE, "-"),
    )
    for panel, (left, right) in zip(panels, grid, strict=True):
        bands = panel.bands
        right.plot(panel.profile.index, panel.profile, color=GREY)
        right.axvspan(panel.low, panel.high, color=BLUE, alpha=0.15, linewidth=0)
        for name, label, colour, line in fits:
            left.plot(bands.index, bands[name], line, color=colour, label=f"{label} (95% band)")
            limits = bands[f"{name}_low"], bands[f"{name}_high"]
            left.fill_between(bands.index, *limits, color=colour, alpha=0.18, linewidth=0)
            right.axvline(getattr(panel, name), color=colour, linestyle=line)
        size = 4 if len(panel.points) < 100 else 1.5
        left.plot(
            panel.points.index, panel.points, "o", color="black", markersize=size, label="Data"
        )
        left.set(title=panel.group, xlabel=panel.label, ylabel=y)
        depth = min(25, max(3, -1.1 * panel.profile.min()))
        right.set(xscale="log", xlabel=f"Length-scale of {panel.label}", ylim=(-depth, depth / 15))
        right.set(title="Likelihood profile and 95% interval", ylabel="Log likelihood − maximum")
        plain_ticks(right.xaxis)
    legend_below(figure, grid[0, 0], 3)
    if not complete:
        figure.suptitle(f"The first {MAX_ROWS} fits only")
    return figure
