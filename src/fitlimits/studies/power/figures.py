"""The figure of the study of power."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fitlimits.plotting import MARKERS, TRUTH, WIDTH, styled

# The model, the column, the title and the rate that is promised.
_PANELS = (
    ("oracle", "rejected", "a. False\nalarms", 5),
    ("imperfect", "rejected", "b. Power", None),
    ("imperfect", "variance_share_coverage", "c. Share\ncovered", 95),
    ("imperfect", "gap_coverage", "d. Gap\ncovered", 95),
)
_LABELS = {  # of the experiments whose names do not explain them
    "two votes in counts": "Stop at two votes",
    "hard get more": "More passes if hard",
    "steady in order": "Fixed order, no change",
    "history": "Fixed order, history",
    "wandering": "Wandering criterion",
}


@styled
def oracle_power(table: pd.DataFrame) -> Figure:
    """Draw the level, the power and two coverages, with a row for each experiment."""
    laws = pd.Index(table.query("model == 'imperfect'")["law"].unique())
    designs = table[table["law"].isin(laws)].groupby(["stimuli", "passes"])
    figure = Figure(figsize=(WIDTH, 8.4))
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    shifts = 0.7 * ((np.arange(designs.ngroups) + 0.5) / designs.ngroups - 0.5)
    for axes, (model, column, title, promise) in zip(panels, _PANELS, strict=True):
        for (design, rows), marker, shift in zip(designs, cycle(MARKERS), shifts, strict=False):
            rows = rows[rows["model"] == model]
            rates, errors = 100 * rows[column], 100 * rows[f"{column}_se"]
            places, label = laws.get_indexer(rows["law"]) + shift, "{} × {}".format(*design)
            axes.errorbar(
                rates, places, xerr=errors, fmt=marker, markersize=3, clip_on=False, label=label
            )
        if promise:
            axes.axvline(promise, color=TRUTH, linewidth=1)
        axes.set(title=title, xlabel="Runs (%)")
    for axes in panels[:2]:
        axes.set_xlim(left=0)
    panels[0].set_yticks(range(len(laws)), [_LABELS.get(law, law.capitalize()) for law in laws])
    panels[0].set_ylim(len(laws) - 0.5, -0.5)
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        title="Stimuli × passes",
        loc="outside lower center",
        ncols=4,
    )
    return figure
