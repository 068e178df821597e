"""The figure of `ceiling`."""

from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from fitlimits.analyses.results import Results, group_name
from fitlimits.plotting import BLUE, COLOURS, GREY, MARKERS, SKY, first, styled

MAX_ROWS = 200


@styled
def ceilings(results: Results) -> Figure:
    """Draw each group's bounds, beta estimate and models, as deviance on one trial."""
    groups = [(group_name(record["group"]), record) for record in results if record["per_trial"]]
    figure = Figure(figsize=(8, 2.2 + 0.24 * min(len(groups), MAX_ROWS)))
    names, records = zip(*first(groups, MAX_ROWS, figure), strict=True)
    axes, rows = figure.subplots(), range(len(names))
    table = pd.DataFrame([record["per_trial"] for record in records])
    low, high = zip(*table["bounds_interval"], strict=True)
    sharp = table["sharp_lower"], table["sharp_upper"]
    marks = {
        "95% interval around the bounds": axes.hlines(rows, low, high, SKY, linewidth=2),
        "Sharp bounds": axes.hlines(rows, *sharp, SKY, linewidth=8),
        "Beta estimate": axes.scatter(table["beta"], rows, 60, "black", marker="|", zorder=3),
    }
    looks = zip(cycle((GREY, *COLOURS[1:4], COLOURS[5], BLUE)), cycle(MARKERS))
    for model, (colour, marker) in zip(records[0]["models"], looks, strict=False):
        scores = pd.Series([record["models"][model]["deviance_per_trial"] for record in records])
        marks[f"Model: {model}"] = axes.scatter(scores, rows, 22, colour, marker=marker, zorder=4)
    axes.set_yticks(rows, [name or "All trials" for name in names])
    axes.set(xlabel="Deviance a trial (lower is better)", ylim=(len(names) - 0.3, -0.7))
    axes.set_title("The oracle's deviance")
    figure.legend(marks.values(), marks, loc="outside lower center", ncols=3)
    return figure
