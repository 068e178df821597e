"""The figure of `ranks`."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from fitlimits.analyses.results import Results, group_name
from fitlimits.plotting import BLUE, TRUTH, first, legend_below, styled

MAX_ROWS = 24


@styled
def rankings(results: Results) -> Figure:
    """Draw each curve's first-place share and mean rank, beside marginal likelihood's rank."""
    groups = [(group_name(record["group"]), record) for record in results if record["curves"]]
    figure = Figure(figsize=(8.5, 0.6 + 2.9 * min(len(groups), MAX_ROWS)))
    groups = first(groups, MAX_ROWS, figure)
    grid = figure.subplots(len(groups), 2, squeeze=False, sharey="row")
    for (name, record), (shares, means) in zip(groups, grid, strict=True):
        curves = pd.DataFrame.from_dict(record["curves"], orient="index")
        rows = np.arange(len(curves))
        for axes, key in (shares, "first_share"), (means, "mean_rank"):
            axes.plot(curves[key], rows, "o", color=BLUE, label="People, with 95% intervals")
            if record["participants"] > 1:
                axes.hlines(rows, *zip(*curves[f"{key}_interval"], strict=True), color=BLUE)
        means.plot(
            curves["ml_rank"].astype(float), rows, "x", color=TRUTH, label="Marginal likelihood"
        )
        shares.set_yticks(rows, curves.index)
        shares.set(xlabel="Share of first places", xlim=(-0.02, 1.02), ylim=(len(rows) - 0.5, -0.5))
        shares.set_title(f"{name or 'All'}: {record['participants']} participants")
        means.set(xlabel="Mean rank (1 is best)", xlim=(0.7, len(rows) + 0.3))
    legend_below(figure, grid[0, 1], 2)
    return figure
