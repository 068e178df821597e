"""The figures of the oracle study. Observers have no order, so no line joins them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from fitlimits.plotting import BLUE, GREY, ORANGE, SKY, TRUTH, WIDTH, legend_below, styled
from fitlimits.studies.oracle.scenario import per_trial
from fitlimits.studies.panels import Panels

MARKS: dict[str, dict[str, Any]] = {
    "exact": {"marker": "|", "ms": 13, "mew": 2, "color": TRUTH, "label": "Exact"},
    "computed": {"marker": "o", "color": GREY, "label": "Computed"},
    "beta": {"marker": "s", "color": BLUE, "label": "Beta estimate"},
    "midline": {"marker": "^", "color": ORANGE, "label": "Midline"},
}


def _panels(figure: Figure, levels: int, names: Sequence[str], sharex: bool = False) -> np.ndarray:
    """Return a panel for each of so many consistencies, with the observers' names down the side."""
    figure.set_size_inches(WIDTH, 0.9 + levels * (0.5 + 0.2 * len(names)))
    column = figure.subplots(levels, sharex=sharex, sharey=True, squeeze=False)[:, 0]
    column[0].set_yticks(range(1, len(names) + 1), names)
    column[0].set_ylim(len(names) + 0.6, 0.4)
    for axes in column:
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    return column


def _points(axes: Axes, mark: str, values: pd.Series, errors: Any = None, shift: float = 0) -> None:
    """Mark a value for each observer (the index), moved down by `shift` rows to avoid others."""
    x, y = values.to_numpy(), values.index.to_numpy() + shift
    axes.errorbar(x, y, xerr=errors, linestyle="", elinewidth=1, **MARKS[mark])


def _note(axes: Axes, rows: pd.Index, text: str) -> None:
    """Say what these observers' `rows` lack, to the right of the panel and clear of the data."""
    for row in rows:
        axes.text(1.02, row, text, transform=axes.get_yaxis_transform(), va="center", size=8)


@styled
def oracle_deviance(summary: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Draw the paper's Figure 1 from oracle/summary.csv, with a panel for each consistency."""
    figure, levels = Figure(), summary.set_index("model").groupby("target_consistency")
    column = _panels(figure, len(levels), names)
    band = {"color": SKY, "alpha": 0.3, "label": "Bounds"}
    for axes, (consistency, rows) in zip(column, levels, strict=True):
        axes.barh(rows.index, rows["upper"] - rows["lower"], 0.8, rows["lower"], **band)
        _points(axes, "exact", rows["expected_deviance"])
        _points(axes, "computed", rows["computed"], rows["computed_se"], -0.18)
        _points(axes, "beta", rows["beta"], rows["beta_se"], 0.18)
        for share, own in rows[rows["no_mode_share"] > 0].groupby("no_mode_share"):
            _note(axes, own.index, f"No beta in {100 * share:.3g}%")
        axes.use_sticky_edges = False
        axes.set_title(f"Consistency {consistency:g}")
    column[-1].set_xlabel("The oracle's deviance")
    legend_below(figure, column[0], 4)
    return figure


@styled
def oracle_errors(long_run: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Draw the bias of the beta estimate and of the midline, from oracle/long_run.csv."""
    figure, levels = Figure(), long_run.set_index("model").groupby("target_consistency")
    column = _panels(figure, len(levels), names, sharex=True)
    for axes, (consistency, rows) in zip(column, levels, strict=True):
        axes.axvline(0, color=TRUTH, linewidth=1, label="No bias")
        for name, shift in ("beta", 0.15), ("midline", -0.15):
            _points(axes, name, rows[name] - rows["expected_deviance"], rows[f"{name}_se"], shift)
        _note(axes, rows.index[rows["midline"].isna()], "No mean")
        _note(axes, rows.index[rows["midline"].notna() & rows["beta"].isna()], "No beta")
        axes.set_title(f"Consistency {consistency:g}")
    if long_run["midline"].isna().all():
        column[-1].set(xlim=(-1, 1), xticks=[0])
    column[-1].set_xlabel("Bias: long-run mean − exact deviance")
    legend_below(figure, column[0], 3)
    return figure


@styled
def oracle_mu(table: pd.DataFrame, names: Sequence[str]) -> Figure:
    """Draw oracle/mu.csv, with a row for each observer and a column for each consistency."""
    levels = table["target_consistency"].unique()
    figure = Figure(figsize=(max(WIDTH, 1.5 * len(levels)), 1.3 + 0.9 * max(len(names), 1.5)))
    grid = figure.subplots(len(names), len(levels), squeeze=False)
    panels = table.groupby(["model", "target_consistency"])
    for axes, (_, rows) in zip(grid.flat, panels, strict=True):
        edges = [*rows["mu_low"], 1]
        # A square-root axis shows both the tall bins at the ends and the low ones between them.
        true, mean, low, high = np.sqrt(
            rows[["true", "estimated", "estimated_low", "estimated_high"]].to_numpy().T
        )
        band = {"color": SKY, "alpha": 0.4, "label": "95% credible interval"}
        axes.stairs(true, edges, baseline=None, color=TRUTH, zorder=3, label="True")
        if np.isnan(mean).any():
            axes.text(0.5, 0.95, "No mode", transform=axes.transAxes, ha="center", va="top", size=8)
        else:
            axes.stairs(mean, edges, baseline=None, color=BLUE, label="Estimated")
            axes.stairs(high, edges, baseline=low, fill=True, **band)
        top = np.sqrt(table[["true", "estimated_high"]].max(axis=None))
        axes.set(xlim=(0, 1), ylim=(0, 1.05 * top), xticks=[], yticks=[])
    for axes, name in zip(grid[:, 0], names, strict=True):
        shares = [share for share in (0, 0.05, 0.2, 0.5) if share < top**2]
        axes.set_yticks(np.sqrt(shares), [f"{share:.0%}" for share in shares])
        axes.set_title(name, fontsize="medium")
    for head, axes, level in zip(grid[0], grid[-1], sorted(levels), strict=True):
        above = {"xycoords": "axes fraction", "textcoords": "offset points", "fontsize": 10}
        head.annotate(f"Consistency {level:g}", (0, 1), (0, 22), **above)
        axes.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        axes.set_xlabel("μ, the probability of a yes" if axes is grid[-1, len(levels) // 2] else "")
    figure.supylabel("Share of stimuli (square-root scale)", fontsize="medium")
    legend_below(figure, max(grid.flat, key=lambda own: len(own.patches)), 3)
    return figure


@styled
def scenario_figure(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Figure:
    """Draw the estimates' errors in each cell. Settings that do not vary are the `first` cell's."""
    table, varied = per_trial(summary, keys, first)
    for column in "lower", "upper", "beta":
        table[column] -= table["expected_deviance"]
    panels = Panels(table, varied, height=1.7)
    for axes, rows in panels:
        axes.axhline(0, color=TRUTH, linewidth=1)
        series = list(panels.series(rows))
        for place, (colour, own) in enumerate(series):
            x = own["model"].to_numpy() + 0.7 * ((place + 0.5) / len(series) - 0.5)
            axes.vlines(x, own["lower"], own["upper"], colour, lw=7 / len(series), alpha=0.25)
            axes.errorbar(x, own["beta"], own["beta_se"], fmt="s", color=colour, ms=3, elinewidth=1)
            some = own["no_mode_share"].to_numpy() > 0
            axes.plot(x[some], own["beta"][some], "s", color=colour, mfc="white", ms=3, zorder=3)
    axes.set(xticks=sorted(table["model"].unique()), xlim=(0.5, table["model"].max() + 0.5))
    marks = [
        Line2D([], [], color=GREY, linewidth=7, alpha=0.25, label="Bounds at the true consistency"),
        Line2D([], [], color=GREY, marker="s", ls="", label="Beta estimate ± 1 standard error"),
        Line2D([], [], color=TRUTH, linewidth=1, label="Exact deviance"),
    ]
    if table["no_mode_share"].any():
        label = "Of only the runs that have a mode"
        marks.append(Line2D([], [], color=GREY, marker="s", mfc="white", ls="", label=label))
    return panels.finish("Observer, by number", "Estimate − exact\ndeviance, a trial", marks)
