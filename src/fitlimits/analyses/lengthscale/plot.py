"""The figure of `lengthscale`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from fitlimits.analyses.lengthscale.advice import model_in_words
from fitlimits.analyses.lengthscale.fit import GroupFit
from fitlimits.analyses.results import group_name
from fitlimits.lengthscales.surfaces import PROFILE, Surface
from fitlimits.plotting import BLUE, GREY, ORANGE, legend_below, plain_ticks, styled
from fitlimits.tables.times import Positions

MAX_ROWS, CURVE_POINTS = 24, 600
CROWDED = 1000  # points, above which they go behind the fits
NEAR = 0.5  # lengthscales from a slice through several x columns, within which a point is on it
_DOUBTS = {
    "misfit": "\nCaution: the model does not fit",
    "unidentified": "\nCaution: the data leave the range open",
    "no_noise": "\nCaution: the data show no noise",
}


@styled
def lengthscale_fits(fits: list[GroupFit], axes: dict[str, Positions], y: str) -> Figure:
    """Draw both fits and the band of `predict`, beside the likelihood profile.

    Each group and x column has a row. `axes` has each x column's unit and first date.
    """
    rows = [(fit, *column) for fit in fits for column in enumerate(fit.series.names)]
    figure = Figure(figsize=(10, 0.6 + 3.1 * min(len(rows), MAX_ROWS)))
    if len(rows) > MAX_ROWS:
        figure.suptitle(f"The first {MAX_ROWS} fits only")
    grid = figure.subplots(min(len(rows), MAX_ROWS), 2, squeeze=False, width_ratios=[3, 2])
    for (fit, column, name), (left, right) in zip(rows, grid, strict=False):
        axis, others = axes[name], ", with other inputs at their median" * (len(axes) > 1)
        label = f"{name} ({axis.unit})" if axis.unit else name
        _series(left, fit, column, 0 if axis.start is None else date2num(axis.start))
        if axis.start is not None:
            left.xaxis.set_major_locator(locator := AutoDateLocator())
            left.xaxis.set_major_formatter(ConciseDateFormatter(locator))
        model = model_in_words(fit, axis).replace(" about ", "\nabout ")
        title = f"{group_name(fit.group)}\n{model[0].upper()}{model[1:]}"
        left.set(title=title.strip(), ylabel=y)
        left.set_xlabel((label if axis.start is None else name) + others)
        _profile(right, fit, column)
        right.set_xlabel(f"Length-scale of {label}")
    legend_below(figure, max(grid[:, 0], key=lambda axes: len(axes.get_lines())), 4)
    return figure


def _series(axes: Axes, fit: GroupFit, column: int, shift: float) -> None:
    """Draw the points, both fits, and the 95% band of the noise-free function.

    `shift` is the place on Matplotlib's axis of x = 0.
    """
    series, data, n = fit.series, fit.series.data, len(fit.series.rows)
    new = np.tile(np.median(data.x, axis=0), (CURVE_POINTS, 1))
    new[:, column] = np.linspace(-0.1, 1.1, CURVE_POINTS)
    inside = series.left_out[np.abs(series.left_out[:, column] - 0.5) < 0.6]
    seen, along, left_out = (
        shift + series.origin[column] + series.span[column] * x[:, column]
        for x in (data.x, new, inside)
    )
    if shift:  # Matplotlib's dates end with the years 1 and 9999
        along = along.clip(*date2num(np.array(["0001-01-02", "9999-12-30"], "datetime64[D]")))
    ml, _ = fit.found.maximum.predict(data.y, new, data.basis(fit.found.mean, new))
    ml = series.centre + series.spread * ml
    axes.plot(along, ml, "--", color=ORANGE, linewidth=1.2, label="Maximum likelihood")
    mean, _, low, high, *_ = fit.forecast(new)
    axes.plot(along, mean, color=BLUE, linewidth=1.2, label="Prediction (95% band of the function)")
    axes.fill_between(along, low, high, color=BLUE, alpha=0.18, linewidth=0)
    if len(left_out):  # at the foot of the axes, since their own y would squash the rest
        foot, label = np.full(len(left_out), 0.03), "Left out as a gross error"
        axes.plot(left_out, foot, "kx", transform=axes.get_xaxis_transform(), label=label)
    axes.margins(x=0)
    apart = np.delete((data.x - new[0]) / fit.found.recommended.process.lengthscale, column, 1)
    near, y = np.linalg.norm(apart, axis=1) < NEAR, series.centre + series.spread * data.y
    size = 4 if n < 100 else 1.5 if n <= CROWDED else 0.7
    if not near.all():
        label = "Data far from this slice"
        axes.plot(seen[~near], y[~near], "o", color="0.8", markersize=size, zorder=0, label=label)
    bars = None if data.errors is None or n > CROWDED else series.spread * data.errors[near]
    axes.errorbar(
        seen[near],
        y[near],
        bars,
        fmt="o",
        color="black",
        markersize=size,
        elinewidth=0.5,
        zorder=0 if n > CROWDED else 3,
        rasterized=n > CROWDED,
        label="Data" if bars is None else "Data ± known error",
    )


def _profile(axes: Axes, fit: GroupFit, column: int) -> None:
    """Draw one lengthscale's profile likelihood, or among several, a cut through the maximum."""
    data, found, span = fit.series.data, fit.found, fit.series.span[column]
    best, highest = found.modes[0]
    logs, values = found.profile
    if len(best) > 1:
        near = np.log(found.interval[column]) + np.array([-0.3, 0.3])
        low, high = np.transpose([data.ranges.search[column], near])
        logs = np.linspace(low, high, 30).ravel()
        positions = found.maximum_position[:, None].repeat(len(logs), axis=1)
        positions[column] = logs
        surface = Surface(data, found.maximum.process.kernel, data.basis(found.mean))
        values = surface.at(positions)[PROFILE, :, 0]
    if found.mean.cycle:  # the profile also fits the period, which the maximum holds fixed
        scales, heights = np.exp(logs), values - values.max()
    else:
        scales, heights = np.append(np.exp(logs), best[column]), np.append(values - highest, 0)
    axes.plot(span * np.sort(scales), heights[scales.argsort()], color=GREY)
    if fit.has_interval:
        axes.axvspan(*span * found.interval[column], color=BLUE, alpha=0.15, linewidth=0)
        axes.axvline(span * np.ravel(found.recommended.process.lengthscale)[column], color=BLUE)
    if found.maximum_status != "no_signal":
        axes.axvline(span * best[column], color=ORANGE, linestyle="--")
    depth = min(25, max(3, -1.1 * heights.min()))
    # Show what rises into view, with a margin: on a long series that is a narrow peak.
    shown = span * np.append(scales[heights > -depth], found.interval[column])
    axes.set(xscale="log", xlim=(shown.min() / 3.2, shown.max() * 3.2), ylim=(-depth, depth / 15))
    title = "Likelihood profile" + " and 95% interval" * fit.has_interval
    axes.set(title=title + _DOUBTS.get(fit.status, ""), ylabel="Log likelihood − maximum")
    if shown.max() < 10 * shown.min():
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    plain_ticks(axes.xaxis)
