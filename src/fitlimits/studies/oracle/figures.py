"""The figures of the oracle study. Observers have no order, so no line joins them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from fitlimits.plotting import BLUE, GREY, ORANGE, SKY, TRUTH, legend_below, styled
from fitlimits.studies.panels import Panels

MARKS: dict[str, dict[str, Any]] = {
    "exact": {"marker": "|", "ms": 13, "mew": 2, "color": TRUTH, "label": "Exact"},
    "computed": {"marker": "o", "color": GREY, "label": "Computed"},
    "beta": {"marker": "s", "color": BLUE, "label": "Beta estimate"},
    "midline": {"marker": "^", "color": ORANGE, "label": "Midline"},
}


def _rows(figure: Figure, levels: int, names: Sequence[str], columns: int) -> np.ndarray:
    """Lay out a row of panels for each consistency, with the observers down the side."""
    figure.set_size_inches(6.5, 1.1 + levels * (0.55 + 0.23 * len(names)))
    grid = figure.subplots(levels, columns, sharey=True, squeeze=False)
    grid[0, 0].set_yticks(range(1, len(names) + 1), names)
    grid[0, 0].set_ylim(len(names) + 0.6, 0.4)
    for axes in grid.flat:
        axes.xaxis.set_major_locator(MaxNLocator(8 // columns))
    return grid


def _points(axes: Axes, mark: str, values: pd.Series, errors: Any = None, shift: float = 0) -> Any:
    x, y = values.to_numpy(), values.index.to_numpy() + shift
    return axes.errorbar(x, y, xerr=errors, linestyle="", elinewidth=1, **MARKS[mark])


@styled
def oracle_deviance(summary: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Draw each observer's deviance and its estimates, with a panel for each consistency."""
    figure, levels = Figure(), summary.set_index("model").groupby("target_consistency")
    column = _rows(figure, len(levels), names, 1)[:, 0]
    band = {"color": SKY, "alpha": 0.3, "label": "Between the bounds"}
    for axes, (consistency, rows) in zip(column, levels, strict=True):
        axes.barh(rows.index, rows["upper"] - rows["lower"], 0.8, rows["lower"], **band)
        _points(axes, "exact", rows["expected_deviance"])
        _points(axes, "computed", rows["computed"], rows["computed_se"], -0.18)
        _points(axes, "beta", rows["beta"], rows["beta_se"], 0.18)
        axes.use_sticky_edges = False
        axes.set_title(f"Consistency {consistency:g}")
    column[-1].set_xlabel("The oracle's deviance (means of runs ± 1 standard error)")
    legend_below(figure, column[0], 4)
    return figure


@styled
def oracle_errors(summary: pd.DataFrame, runs: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Draw each estimate's error, and how far beta and the exact deviance are above the midline."""
    condition = ["target_consistency", "model"]
    runs = runs.merge(summary[[*condition, "expected_deviance"]]).set_index(condition)
    beta, exact = runs["beta"], runs["expected_deviance"]
    midline = (runs["lower"] + runs["upper"]) / 2
    differences = {
        "beta": beta - exact,
        "midline": midline - exact,
        "beta_height": beta - midline,
        "exact_height": exact - midline.groupby("target_consistency").transform("mean"),
    }
    grouped = pd.DataFrame(differences).groupby(condition)
    means, errors = grouped.mean(), grouped.sem()
    figure, levels = Figure(), means.index.unique("target_consistency")
    grid = _rows(figure, len(levels), names, 2)
    for (left, right), consistency in zip(grid, levels, strict=True):
        mean, error = means.loc[consistency], errors.loc[consistency]
        marks = [
            _points(left, "beta", mean["beta"], error["beta"], 0.15),
            _points(left, "midline", mean["midline"], error["midline"], -0.15),
            _points(right, "exact", mean["exact_height"]),
        ]
        _points(right, "beta", mean["beta_height"], error["beta_height"])
        for axes, letter in (left, "a"), (right, "b"):
            axes.axvline(0, color=GREY, linewidth=0.8, zorder=0)
            axes.set_title(f"{letter}. Consistency {consistency:g}")
    left.set_xlabel("Error: estimate − exact deviance")
    right.set_xlabel("Deviance − midline")
    size = means.abs().mean()
    labels = [f"{MARKS[m]['label']} (mean |error| {size[m]:.0f})" for m in ("beta", "midline")]
    figure.legend(marks, [*labels, "Exact"], loc="outside lower center", ncols=3)
    return figure


@styled
def scenario_figure(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Figure:
    """Draw the estimates' errors in each cell. Settings that do not vary are the `first` cell's."""
    design = {key: summary.get(key, value) for key, value in first["design"].items()}
    trials = design["single_trials"] + design["repeated_stimuli"] * design["passes"]
    errors = summary[["lower", "upper", "beta"]].sub(summary["expected_deviance"], axis=0)
    table = summary.assign(**errors.assign(beta_se=summary["beta_se"]).div(trials, axis=0))
    varied = [*(key for key in keys if key != "consistencies"), "target_consistency"]
    panels = Panels(table, varied, height=1.7)
    for axes, rows in panels:
        axes.axhline(0, color=TRUTH, linewidth=1)
        series = list(panels.series(rows))
        for place, (colour, own) in enumerate(series):
            x = own["model"].to_numpy() + 0.7 * ((place + 0.5) / len(series) - 0.5)
            axes.vlines(x, own["lower"], own["upper"], colour, lw=7 / len(series), alpha=0.25)
            axes.errorbar(x, own["beta"], own["beta_se"], fmt="s", color=colour, ms=3, elinewidth=1)
    axes.set_xticks(sorted(table["model"].unique()))
    marks = [
        Line2D([], [], color=GREY, linewidth=7, alpha=0.25, label="Between the bounds"),
        Line2D([], [], color=GREY, marker="s", ls="", label="Beta estimate ± 1 standard error"),
        Line2D([], [], color=TRUTH, linewidth=1, label="Exact deviance"),
    ]
    return panels.finish("Observer, by number", "Estimate − exact deviance, a trial", marks)
