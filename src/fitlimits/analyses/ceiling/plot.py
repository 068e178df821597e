"""The figures of `ceiling`."""

from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from fitlimits.analyses.ceiling.result import BASELINES, in_order
from fitlimits.analyses.results import Record, group_name
from fitlimits.plotting import BLUE, COLOURS, GREY, MARKERS, SKY, TRUTH, first, styled

MAX_ROWS = 200
SHARES = (-0.5, 1.5)  # the widest that an axis of shares gets


@styled
def ceilings(groups: list[Record], summary: Record | None = None) -> Figure:
    """Draw each group's oracle and models as deviance, and beside them the variance shares.

    A `summary` without models gets a last row.
    """
    records = [record for record in in_order(groups) if record["status"] == "ok"]
    own = [name for name in records[0]["models"] if name not in BASELINES]
    height = 2.2 + max(0.24, 0.1 * min(len(own), 6)) * min(len(records), MAX_ROWS)
    figure = Figure(figsize=(10 if own else 8, height))
    if len(records) < len(groups):
        figure.suptitle(f"Only {len(records)} of {len(groups)} groups are usable")
    records = first(records, MAX_ROWS, figure)
    names = [group_name(record["group"]) or "All trials" for record in records]
    if summary:
        records, names = [*records, summary], [*names, f"All {summary['groups']:,} groups"]
    axes, *shares = figure.subplots(1, 1 + bool(own), sharey=True, squeeze=False)[0]
    rows, table = np.arange(len(records)), pd.DataFrame([r["per_trial"] for r in records])
    low, high = zip(*table["bounds_interval"], strict=True)
    sharp = table["sharp_lower"], table["sharp_upper"]
    marks: dict[str, Any] = {
        "Oracle: 95% interval around the bounds": axes.hlines(rows, low, high, SKY, linewidth=2),
        "Oracle: sharp bounds": axes.hlines(rows, *sharp, SKY, linewidth=8),
    }
    for end in sharp:  # bounds that meet would otherwise vanish
        axes.scatter(end, rows, 64, SKY, marker="|")
    if summary:
        axes.axhline(rows[-1] - 0.5, color=GREY, linewidth=0.8)
    if not records[0]["models"]:
        guessing = 2 * np.log(records[0]["options"])
        marks["Guessing"] = axes.axvline(guessing, color=GREY, linewidth=1, linestyle="--")
    estimates, below = table["estimate"].astype(float), rows + 0.3 * (len(rows) < 12)
    marks["Oracle: estimate"] = axes.scatter(estimates, rows, 60, TRUTH, marker="|", zorder=3)
    looks = zip(cycle((GREY, *COLOURS[1:4], COLOURS[5], BLUE)), cycle(MARKERS))
    for name, (colour, marker) in zip(records[0]["models"], looks, strict=False):
        scores = [record["models"][name] for record in records]
        values = np.array([score["deviance_per_trial"] for score in scores], float)
        marks[f"Model: {name}"] = axes.scatter(values, below, 22, colour, marker=marker, zorder=4)
        if name in own:
            places = rows + 0.6 * ((own.index(name) + 0.5) / len(own) - 0.5)
            ends = [score["variance_share_interval"] or (np.nan, np.nan) for score in scores]
            shares[0].hlines(places, *np.transpose(ends), colour, linewidth=1)
            values = np.array([score["variance_share"] for score in scores], float)
            shares[0].scatter(values, places, 16, colour, marker=marker)
            middles = np.array([_middle(score) for score in scores])
            for end, arrow in zip(SHARES, "<>", strict=True):
                if len(beyond := places[(middles - end) * end > 0]):
                    draw = partial(shares[0].scatter, s=40, marker=arrow)
                    draw([end] * len(beyond), beyond, c=colour, clip_on=False)
                    marks["Share beyond the axis"] = draw([], [], c=GREY)
    for panel in shares:
        _share_axis(panel, "Variance shares, with 95% intervals")
        for row, record in enumerate(records):
            if not record["models"]["constant_rate"]["variance_share_interval"]:
                panel.text(0.5, row, "no share", color=GREY, ha="center", va="center")
    axes.set_yticks(rows, names)
    axes.set(xlabel="Deviance a trial (lower is better)", ylim=(len(rows) - 0.3, -0.7))
    axes.set_title("The oracle's deviance")
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3)
    return figure


@styled
def pooled(groups: list[Record], summary: Record) -> Figure:
    """Draw the variance shares and the comparisons: a dot for each group, and the whole below."""
    own = [name for name in summary["models"] if name not in BASELINES]
    if not own:
        return ceilings(groups, summary)
    records = [record for record in groups if record["status"] == "ok"]
    figure = Figure(figsize=(8, 2.4 + 0.6 * min(len(own) + len(summary["comparisons"]), 60)))
    pairs = first(summary["comparisons"], 45, figure)
    sizes = [len(rows) for rows in (own, pairs) if rows]
    shares, *differences = figure.subplots(len(sizes), height_ratios=sizes, squeeze=False)[:, 0]
    ticks = []
    for row, name in enumerate(own):
        score = summary["models"][name]
        each = np.array([_middle(record["models"][name]) for record in records])
        ends = score["variance_share_interval"]
        marks = _row(shares, row, each.clip(*SHARES), score["variance_share"], ends)
        beyond = ((each < SHARES[0]) | (each > SHARES[1])).sum()
        ticks.append(name + _absent(each, len(groups)) + f"\n({beyond} at the edge)" * bool(beyond))
    shares.set_yticks(range(len(own)), ticks)
    _share_axis(shares, "How near is each model to the ceiling?")
    for axes in differences:
        ticks = []
        for row, pair in enumerate(pairs):
            each = np.array([record["comparisons"][row]["difference"] for record in records], float)
            trials = np.array([record["trials"] for record in records])
            whole = np.array([pair["difference"], *(pair["interval"] or [None] * 2)], float)
            whole /= max(trials[np.isfinite(each)].sum(), 1)
            _row(axes, row, each / trials, whole[0], whole[1:])
            ticks.append(f"{pair['a']}\nminus {pair['b']}{_absent(each, len(groups))}")
        axes.set_yticks(range(len(pairs)), ticks)
        axes.axvline(0, color=TRUTH, linewidth=1)
        axes.set_title("Which model is better?")
        axes.set_xlabel("Difference in deviance a trial (right of 0: the second is better)")
    for axes, size in zip(figure.axes, sizes, strict=True):
        axes.set_ylim(size - 0.5, -0.5)
    labels = "One group", "All groups with a score, and the 95% interval"
    figure.legend(marks, labels, loc="outside lower center", ncols=2)
    return figure


def _absent(values: np.ndarray, groups: int) -> str:
    """Return a line for a row's label, if some of the groups have no value to draw."""
    drawn = np.isfinite(values).sum()
    return f"\n(only {drawn} of {groups} groups have one)" if drawn < groups else ""


def _middle(score: Record) -> float:
    """Return a variance share or, where only its interval is known, the middle of that."""
    if score["variance_share"] is not None:
        return score["variance_share"]
    return float(np.mean(score["variance_share_interval"] or np.nan))


def _row(axes: Axes, row: int, each: np.ndarray, whole: float | None, ends: Any) -> list[Any]:
    spread = np.linspace(-0.3, 0, len(each))
    dots = axes.scatter(each, row + spread, 12, GREY, alpha=0.6, linewidths=0, clip_on=False)
    ends = [np.nan] * 2 if ends is None else ends
    (line,) = axes.plot(ends, [row + 0.2] * 2, color=BLUE, linewidth=2.5)
    axes.plot(np.array([whole], float), [row + 0.2], "D", color=BLUE, markersize=6)
    return [dots, line]


def _share_axis(axes: Axes, title: str) -> None:
    low, high = axes.get_xlim()
    axes.axvline(1, color=TRUTH, linewidth=1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set(title=title, xlim=(np.clip(low, SHARES[0], 0), np.clip(high, 1.05, SHARES[1])))
    axes.set_xlabel("Explainable variance explained (100%: the oracle)")
