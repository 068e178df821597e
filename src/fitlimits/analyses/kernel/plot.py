"""The figure of `kernel`."""

from itertools import cycle, islice
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fitlimits.analyses.kernel.findings import Learned
from fitlimits.analyses.results import group_name
from fitlimits.human_kernel.conditional import NOISE, OWN, VARIANCE, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.plotting import BLUE, GREEN, GREY, MAGENTA, ORANGE, RED, SKY, TRUTH, first, styled
from fitlimits.seeds import generator

MAX_ROWS, MAX_LINES = 60, 100
_COLOURS = BLUE, ORANGE, GREEN, RED, SKY, GREY
_LINES = "-", "-.", "--", (0, (6, 1.5, 1, 1.5, 1, 1.5))
_GIVEN = "rbf, given points alone"


@styled
def learned_kernels(groups: list[Learned], x: str, y: str) -> Figure:
    """Draw each group's curves, its kernels, and draws from the best of them."""
    figure = Figure(figsize=(13, 0.7 + 2.6 * min(len(groups), MAX_ROWS)))
    groups = first(groups, MAX_ROWS, figure)
    grid = figure.subplots(len(groups), 4, squeeze=False)
    styles = zip(cycle(_COLOURS), cycle(_LINES))
    looks: dict[str, dict[str, Any]] = {
        name: {"color": colour, "linestyle": line}
        for name, (colour, line) in zip(groups[0].fits, styles, strict=False)
    }
    if any(learned.given_alone for learned in groups):
        looks[_GIVEN] = {"color": TRUTH, "linestyle": ":"}
    for learned, (curves, kernels, changes, draws) in zip(groups, grid, strict=True):
        _curves(learned, curves, draws)
        _kernels(learned, looks, kernels, changes)
        curves.set(xlabel=x, ylabel=y)
        kernels.set(title="Learned kernels", xlabel=f"Distance in {x}", ylabel="Correlation")
        changes.set(title="What they imply", xlabel=f"Distance in {x}", ylim=(0, None))
        changes.set_ylabel(f"Sd of change in {y}")
        draws.set_xlabel(x)
        draws.sharey(curves)
    if any(learned.record.empirical for learned in groups):
        looks = {"Mean of the curves": {"color": MAGENTA}} | looks
    if any(curve.given for learned in groups for curve in learned.drawings.curves):
        looks = {"Given": {"color": TRUTH, "marker": "o", "linestyle": ""}} | looks
    handles = [curves.plot([], [], label=label, **look)[0] for label, look in looks.items()]
    note = "Faint lines are unidentified fits"
    figure.legend(handles=handles, loc="outside lower center", ncols=9, title=note)
    return figure


def _curves(learned: Learned, drawn: Axes, draws: Axes) -> None:
    """Draw people's curves, and ten from the best kernel that continue the first one's task."""
    drawings, curves, record = learned.drawings, learned.drawings.curves, learned.record

    def line(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return drawings.origin + drawings.span * x, drawings.centre + drawings.spread * y

    for c in curves[:MAX_LINES]:
        drawn.plot(*line(c.x[c.given :], c.y[c.given :]), color=SKY, linewidth=0.7, alpha=0.7)
    if record.empirical:
        drawn.plot(record.empirical.x, record.empirical.mean, color=MAGENTA)
    given = [line(c.x[: c.given], c.y[: c.given]) for c in curves[:MAX_LINES]]
    drawn.plot(*np.hstack(given), "o", color=TRUTH, markersize=3)
    drawn.set_title(f"{group_name(record.group)}\n{len(curves)} curves".strip())

    best, rng = record.best or next(iter(learned.fits)), generator(0, "draws")
    alike = [c for c in curves if np.array_equal(c.y[: c.given], curves[0].y[: curves[0].given])]
    for c in islice(cycle(alike), 10):
        (heights,) = draw_curves(FAMILIES[best], learned.fits[best].parameters, c, 1, rng)
        draws.plot(*line(c.x[c.given :], heights), color=GREY, linewidth=0.7)
    draws.plot(*given[0], "o", color=TRUTH, markersize=3)
    draws.set_title(f"Draws: {best}")


def _kernels(learned: Learned, looks: dict[str, Any], kernels: Axes, changes: Axes) -> None:
    """Draw, by distance, each kernel and the sd of the change in y, with noise and line."""
    lags, drawings = np.linspace(0, 0.6, 200), learned.drawings
    distances = lags * drawings.span
    fits = [(name, name, fit) for name, fit in learned.fits.items()]
    fits += [(_GIVEN, "rbf", learned.given_alone)] if learned.given_alone else []
    for name, family, fit in fits:
        values, look = fit.parameters, looks[name] | {"alpha": 0.3 if fit.doubt else 1}
        correlation = FAMILIES[family].correlation(np.exp(values[OWN:]), lags)[0]
        slope_sd = drawings.quantities(FAMILIES[family], values).get("slope_sd", 0)
        unexplained = np.max(correlation) + np.exp(2 * values[NOISE]) - correlation
        about_the_line = drawings.spread * np.sqrt(2 * values[VARIANCE] * unexplained)
        if not FAMILIES[family].bare:
            kernels.plot(distances, correlation, **look)
        changes.plot(distances, np.hypot(about_the_line, slope_sd * distances), **look)
