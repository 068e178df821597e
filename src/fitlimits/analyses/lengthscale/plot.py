"""The figure of `lengthscale`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from fitlimits.analyses.lengthscale.advice import status
from fitlimits.analyses.lengthscale.analysis import GroupFit
from fitlimits.analyses.results import group_name
from fitlimits.lengthscales.priors import Ranges
from fitlimits.lengthscales.surfaces import PROFILE, Surface
from fitlimits.plotting import BLUE, GREY, ORANGE, legend_below, plain_ticks, styled
from fitlimits.tables.times import Positions

MAX_ROWS, CURVE_POINTS = 24, 1000
CROWDED = 1000  # points, above which they go behind the fits
_DOUBTS = {
    "misfit": "\nCaution: the model does not fit",
    "unidentified": "\nCaution: the data leave the range open",
    "no_noise": "\nCaution: the data show no noise",
}


@styled
def lengthscale_fits(fits: list[GroupFit], axes: dict[str, Positions], y: str) -> Figure:
    """Draw both fits with their predictive bands, beside the likelihood profile.

    Each group and x column has a row. `axes` has each x column's unit and first date.
    """
    rows = [(fit, *column) for fit in fits for column in enumerate(fit.series.names)]
    figure = Figure(figsize=(10, 0.6 + 2.8 * min(len(rows), MAX_ROWS)))
    if len(rows) > MAX_ROWS:
        figure.suptitle(f"The first {MAX_ROWS} fits only")
    grid = figure.subplots(min(len(rows), MAX_ROWS), 2, squeeze=False, width_ratios=[3, 2])
    for (fit, column, name), (left, right) in zip(rows, grid, strict=False):
        axis, others = axes[name], " (other inputs at their median)" * (len(fit.series.names) > 1)
        label = f"{name} ({axis.unit})" if axis.unit else name
        _series(left, fit, column, 0 if axis.start is None else date2num(axis.start))
        if axis.start is not None:
            left.xaxis.set_major_locator(locator := AutoDateLocator())
            left.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        left.set(title=(group_name(fit.group) + others).strip(), ylabel=y)
        left.set_xlabel(label if axis.start is None else name)
        _profile(right, fit, column)
        right.set_xlabel(f"Length-scale of {label}")
    legend_below(figure, grid[0, 0], 3)
    return figure


def _series(axes: Axes, fit: GroupFit, column: int, shift: float) -> None:
    """Draw the points, and each fit's band for 95% of readings with a typical error."""
    series, n = fit.series, len(fit.series.y)
    new = np.tile(np.median(series.x, axis=0), (CURVE_POINTS, 1))
    new[:, column] = np.linspace(-0.1, 1.1, CURVE_POINTS)
    seen, along = (
        shift + series.origin[column] + series.span[column] * x[:, column] for x in (series.x, new)
    )
    if shift:  # Matplotlib's dates end with the years 1 and 9999
        along = along.clip(*date2num(np.array(["0001-01-02", "9999-12-30"], "datetime64[D]")))
    typical = 0 if series.errors is None else np.median(series.errors)
    for fitted, label, colour, line in (
        (fit.found.maximum, "Maximum likelihood", ORANGE, "--"),
        (fit.found.recommended, "Recommended", BLUE, "-"),
    ):
        mean, sd = fitted.predict(series.y, new)
        middle = series.centre + series.spread * mean
        half = 1.96 * series.spread * np.sqrt(sd**2 + fitted.process.noise_sd**2 + typical**2)
        axes.plot(along, middle, line, color=colour, linewidth=1.2, label=f"{label} (95% band)")
        if fitted is fit.found.recommended:
            axes.fill_between(along, middle - half, middle + half, color=colour, alpha=0.18, lw=0)
        else:  # two filled bands would blend into a third colour
            axes.plot(along, np.transpose([middle - half, middle + half]), ":", color=colour, lw=1)
    axes.margins(x=0)
    bars = None if series.errors is None or n > CROWDED else series.spread * series.errors
    axes.errorbar(
        seen,
        series.centre + series.spread * series.y,
        bars,
        fmt="o",
        color="black",
        markersize=4 if n < 100 else 1.5 if n <= CROWDED else 0.7,
        elinewidth=0.5,
        zorder=0 if n > CROWDED else 3,
        rasterized=n > CROWDED,
        label="Data" if bars is None else "Data ± known error",
    )


def _profile(axes: Axes, fit: GroupFit, column: int) -> None:
    """Draw the likelihood by one lengthscale, with any others at the maximum."""
    series, found, span = fit.series, fit.found, fit.series.span[column]
    logs, heights = found.profile[:, column], found.profile[:, -1]
    best, top = found.modes[0]
    if len(best) > 1:
        near = np.log(found.interval[column]) + np.array([-0.3, 0.3])
        low, high = np.transpose([Ranges.of(series.x).search[column], near])
        logs = np.linspace(low, high, 30).ravel()
        mean = "linear" if found.maximum.slopes.any() else "constant"
        surface = Surface(
            series.x, series.y[None], found.maximum.process.kernel, mean, series.errors
        )
        nodes = np.where(np.arange(len(best)) == column, logs[:, None], np.log(best))
        heights = surface.slices(nodes)[PROFILE, :, 0]
    scales, heights = np.append(np.exp(logs), best[column]), np.append(heights - top, 0)
    axes.plot(span * np.sort(scales), heights[scales.argsort()], color=GREY)
    axes.axvspan(*span * found.interval[column], color=BLUE, alpha=0.15, linewidth=0)
    axes.axvline(span * best[column], color=ORANGE, linestyle="--")
    axes.axvline(span * np.ravel(found.recommended.process.lengthscale)[column], color=BLUE)
    depth = min(25, max(3, -1.1 * heights.min()))
    # Show what rises into view, with a margin: on a long series that is a narrow peak.
    shown = span * np.append(scales[heights > -depth], found.interval[column])
    axes.set(xscale="log", xlim=(shown.min() / 3.2, shown.max() * 3.2), ylim=(-depth, depth / 15))
    doubt = _DOUBTS.get(status(found), "")
    axes.set(title=f"Likelihood profile and 95% interval{doubt}", ylabel="Log likelihood − maximum")
    if shown.max() < 10 * shown.min():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    plain_ticks(axes.xaxis)
