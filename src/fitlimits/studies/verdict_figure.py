"""The figure of a scenario that judges the claims in each cell."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fitlimits.plotting import BLUE, GREY, ORANGE, RED, styled
from fitlimits.studies.panels import Panels
from fitlimits.studies.verdict import VERDICTS

_VERDICTS = dict(zip(VERDICTS, (BLUE, ORANGE, RED, GREY), strict=True))


@styled
def verdict_counts(table: pd.DataFrame, keys: Sequence[str]) -> Figure:
    """Draw in how many cells each claim gets each verdict."""
    panels = Panels(table, keys, height=4)
    panels.colours = {}
    for axes, rows in panels:
        counts = pd.crosstab(rows["id"], rows["verdict"]).reindex(rows["id"].unique())
        counts, left = counts.reindex(columns=list(_VERDICTS), fill_value=0), 0
        for name, colour in _VERDICTS.items():
            bars = axes.barh(counts.index, counts[name], left=left, color=colour)
            ink = "black" if colour == ORANGE else "white"
            axes.bar_label(bars, [n or "" for n in counts[name]], label_type="center", color=ink)
            left += counts[name]
        axes.set(ylim=(len(counts) - 0.4, -0.6), xticks=[])
    marks = [Patch(color=colour, label=name.capitalize()) for name, colour in _VERDICTS.items()]
    return panels.finish("Runs with each verdict", "Claim", marks)
