"""The figures of the under-fitting study."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fitlimits.plotting import (
    BLUE,
    GREEN,
    GREY,
    MAGENTA,
    ORANGE,
    RED,
    SKY,
    TRUTH,
    WIDTH,
    log_x,
    shade_share,
    styled,
)
from fitlimits.studies.panels import Panels
from fitlimits.studies.reporting import counted

MAX_CURVES = 100
DEPTH = 20  # how far under its peak a log likelihood is drawn, so that the peak keeps its shape


def _mark_sizes(axes: Axes, n: pd.Series, ticks: tuple[int, ...]) -> None:
    """Put n on a log axis with those `ticks` that are in range. A few sizes are each marked."""
    sizes = sorted(set(n))
    few = len(sizes) <= 6
    log_x(axes, sizes if few else [tick for tick in ticks if sizes[0] <= tick <= sizes[-1]])
    for line in axes.lines if few else ():
        if line.get_color() != TRUTH:
            line.set_marker(".")


@styled
def gp_underfitting(curves: pd.DataFrame, summary: pd.DataFrame, lengthscale: float) -> Figure:
    """Draw the supplement's Figure 1 in panels a and b, with the sd and two statuses.

    `curves` holds single datasets' fitted log lengthscales (n × datasets), `summary` is
    gp/summary.csv, and `lengthscale` is the truth.
    """
    figure = Figure(figsize=(WIDTH, 5.8))
    (each, centre), (spread, shares) = figure.subplots(2, 2, height_ratios=[3, 2])
    each.plot(curves.index, curves.to_numpy(), linewidth=0.6, alpha=0.6)
    each.set(title="a. Single datasets", ylabel="Log length-scale")

    counts = sorted(summary["datasets"].unique(), reverse=True)
    for count, colour in zip(counts, [MAGENTA, SKY, *[GREY] * len(counts)], strict=False):
        rows = summary[summary["datasets"] == count]
        n, mean, error = rows["n"], rows["mean_log_lengthscale"], rows["mean_se"]
        centre.plot(n, mean, color=colour, label=counted(count, "dataset"))
        centre.fill_between(n, mean - error, mean + error, color=colour, alpha=0.2, linewidth=0)
        spread.plot(n, rows["sd_log_lengthscale"], color=colour)
    rows = summary[summary["datasets"] == counts[0]]
    median = rows["median_log_lengthscale"]
    centre.plot(rows["n"], median, "--", color=ORANGE, label="Median")
    each.axhline(np.log(lengthscale), color=TRUTH, linewidth=1)
    centre.axhline(np.log(lengthscale), color=TRUTH, linewidth=1, label="Truth")
    centre.set(title="b. Mean over datasets", ylabel="Log length-scale")
    spread.set(title="c. Spread over datasets", ylabel="Sd of log length-scale")

    shares.plot(rows["n"], rows["runaway_share"], color=RED, label="Run away")
    shares.plot(rows["n"], rows["no_signal_share"], ":", color=GREY, label="Only noise")
    shares.set(title="d. Fits without a peak", ylabel="Share of fits")
    shares.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    shares.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    shares.set_ylim(top=max(shares.get_ylim()[1], 0.05))

    for axes in figure.axes:
        _mark_sizes(axes, summary["n"], (1, 3, 10, 20, 50, 150, 1000))
        axes.set_xlabel("Points, n (log scale)")
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def gp_likelihood_profile(profile: pd.DataFrame, lengthscale: float) -> Figure:
    """Draw the supplement's Figure 2 from gp/profile.csv. `lengthscale` is the truth."""
    figure = Figure(figsize=(WIDTH, 3.2))
    axes = figure.subplots()
    dataset, n, mode = profile[["dataset", "n", "mode"]].iloc[0]
    axes.plot(profile["lengthscale"], profile["log_likelihood"], color=BLUE)
    axes.axvline(lengthscale, linestyle="--", color=GREEN, label=f"Truth, {lengthscale:g}")
    if mode <= profile["lengthscale"].max():
        axes.axvline(mode, linestyle="--", color="black", label=f"Mode, {mode:.3g}")
    peak, lowest = profile["log_likelihood"].agg(["max", "min"])
    if lowest < peak - DEPTH:
        axes.set_ylim(peak - DEPTH, peak + DEPTH / 20)
    axes.set(
        title=f"Dataset {dataset:.0f}, at n = {n:.0f}",
        xlabel="Length-scale",
        ylabel="Log marginal likelihood",
        xlim=(0, None),
    )
    figure.legend(loc="outside lower center", ncols=2)
    return figure


@styled
def scenario_figure(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Figure:
    """Draw the bias against n in each cell. Settings that do not vary are the `first` cell's."""
    if "datasets" not in keys:
        summary = summary[summary["datasets"] == summary["datasets"].max()]
    truth = np.log(summary.get("lengthscale", first["sweep"]["lengthscale"]))
    table = summary.assign(
        mean=summary["mean_log_lengthscale"] - truth,
        median=summary["median_log_lengthscale"] - truth,
    )
    panels = Panels(table, keys)
    for axes, rows in panels:
        axes.axhline(0, color=TRUTH, linewidth=1)
        for colour, own in panels.series(rows):
            n, mean, error = own[["n", "mean", "mean_se"]].to_numpy().T
            axes.fill_between(n, mean - error, mean + error, color=colour, alpha=0.2, linewidth=0)
            axes.plot(n, mean, color=colour, linewidth=1.2)
            axes.plot(n, own["median"].to_numpy(), "--", color=colour, linewidth=1)
            shade_share(axes, n, own["no_signal_share"].to_numpy())
        _mark_sizes(axes, table["n"], (1, 3, 10, 30, 100, 300, 1000))
    marks = [
        Line2D([], [], color=GREY, label="Mean ± 1 standard error"),
        Line2D([], [], color=GREY, linestyle="--", label="Median"),
        Line2D([], [], color=TRUTH, linewidth=1, label="The truth"),
        Patch(color=GREY, alpha=0.25, label="Only noise (right scale)"),
    ]
    return panels.finish("Points fitted, n (log scale)", "log(fitted ÷ drawn length-scale)", marks)
