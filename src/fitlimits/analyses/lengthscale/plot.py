"""The figure of `lengthscale`."""

import numpy as np
from matplotlib.figure import Figure

from fitlimits.analyses.lengthscale.analysis import Series
from fitlimits.gp.sections import sections
from fitlimits.gp.series import SeriesFit
from fitlimits.plotting import BLUE, GREY, ORANGE, legend_below, plain_ticks, styled

MAX_ROWS = 24


@styled
def lengthscale_fits(
    fitted: list[tuple[str, Series, SeriesFit]], labels: dict[str, str], y: str
) -> Figure:
    """Draw both fits with their predictive bands, beside the likelihood profile.

    Each group and x column has a row. `labels` has the axis label of each x column.
    """
    rows = [(*fit, column) for fit in fitted for column in range(len(fit[1].names))]
    figure = Figure(figsize=(10, 0.6 + 2.8 * min(len(rows), MAX_ROWS)))
    if len(rows) > MAX_ROWS:
        figure.suptitle(f"The first {MAX_ROWS} fits only")
    grid = figure.subplots(min(len(rows), MAX_ROWS), 2, squeeze=False, width_ratios=[3, 2])
    fits = (
        ("maximum", "Maximum likelihood", ORANGE, "--"),
        ("recommended", "Recommended", BLUE, "-"),
    )
    for (group, series, estimate, column), (left, right) in zip(rows, grid, strict=False):
        origin, span = series.origin[column], series.span[column]
        bands, profile = sections(series.x, series.y, estimate, column)
        bands = (series.centre + series.spread * bands).set_axis(origin + span * bands.index)
        right.plot(span * profile.index, profile, color=GREY)
        right.axvspan(*span * estimate.interval[column], color=BLUE, alpha=0.15, linewidth=0)
        for name, label, colour, line in fits:
            left.plot(bands.index, bands[name], line, color=colour, label=f"{label} (95% band)")
            limits = bands[f"{name}_low"], bands[f"{name}_high"]
            left.fill_between(bands.index, *limits, color=colour, alpha=0.18, linewidth=0)
            scale = np.ravel(getattr(estimate, name).lengthscale)[column]
            right.axvline(span * scale, color=colour, linestyle=line)
        points = origin + span * series.x[:, column], series.centre + series.spread * series.y
        size = 4 if len(series.y) < 100 else 1.5
        left.plot(*points, "o", color="black", markersize=size, label="Data")
        title = group if len(series.names) == 1 else f"{group} (other inputs at their median)"
        x = labels[series.names[column]]
        left.set(title=title, xlabel=x, ylabel=y)
        depth = min(25, max(3, -1.1 * profile.min()))
        right.set(xscale="log", xlabel=f"Length-scale of {x}", ylim=(-depth, depth / 15))
        right.set(title="Likelihood profile and 95% interval", ylabel="Log likelihood − maximum")
        plain_ticks(right.xaxis)
    legend_below(figure, grid[0, 0], 3)
    return figure
