"""The figure of `kernel`."""

from itertools import cycle, islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from fitlimits.analyses.kernel.analysis import Learned
from fitlimits.analyses.results import group_name
from fitlimits.human_kernel.conditional import SHARED, draw_curves
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.plotting import BLUE, GREEN, GREY, MAGENTA, ORANGE, SKY, TRUTH, first, styled
from fitlimits.seeds import generator

MAX_ROWS, MAX_LINES = 60, 100
_KERNELS = {
    "rbf": ("RBF", BLUE, "-"),
    "rational_quadratic": ("Rational quadratic", ORANGE, "-."),
    "spectral_mixture": ("Spectral mixture", GREEN, "--"),
    "given": ("RBF of the given points alone", TRUTH, ":"),
}


@styled
def learned_kernels(groups: list[Learned], x: str, y: str) -> Figure:
    """Draw each group's curves, its kernels, and draws from the best of them."""
    figure = Figure(figsize=(13, 0.7 + 2.4 * min(len(groups), MAX_ROWS)))
    groups = first(groups, MAX_ROWS, figure)
    grid = figure.subplots(len(groups), 4, squeeze=False)
    for learned, (curves, kernels, changes, draws) in zip(groups, grid, strict=True):
        _curves(learned, curves, draws)
        _kernels(learned, kernels, changes)
        curves.set(xlabel=x, ylabel=y)
        kernels.set(title="Learned kernels", xlabel=f"Distance in {x}", ylabel="Correlation")
        changes.set(title="What they imply", xlabel=f"Distance in {x}", ylim=(0, None))
        changes.set_ylabel(f"Sd of change in {y}")
        draws.set_xlabel(x)
        draws.sharey(curves)
    looks = [("Mean of the curves", MAGENTA, "-"), *_KERNELS.values()]
    handles = [Line2D([], [], color=TRUTH, marker="o", linestyle="", label="Given")]
    handles += [
        curves.plot([], [], form, color=colour, label=label)[0] for label, colour, form in looks
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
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
    drawn.set_title(f"{group_name(record.group) or 'All'}: {len(curves)} curves")

    best, rng = record.best or "rbf", generator(0, "draws")
    alike = [c for c in curves if np.array_equal(c.y[: c.given], curves[0].y[: curves[0].given])]
    for c in islice(cycle(alike), 10):
        (heights,) = draw_curves(FAMILIES[best], learned.fits[best].parameters, c, 1, rng)
        draws.plot(*line(c.x[c.given :], heights), color=GREY, linewidth=0.7)
    draws.plot(*given[0], "o", color=TRUTH, markersize=3)
    draws.set_title(f"Draws: {_KERNELS[best][0]}")


def _kernels(learned: Learned, kernels: Axes, changes: Axes) -> None:
    """Draw, by distance, each kernel and the sd of the change in y, noise included."""
    lags, drawings = np.linspace(0, 0.6, 200), learned.drawings
    fits = [(name, name, fit.parameters) for name, fit in learned.fits.items()]
    fits += [("given", "rbf", learned.given_alone.parameters)] if learned.given_alone else []
    for name, family, values in fits:
        _, colour, line_style = _KERNELS[name]
        correlation = FAMILIES[family].correlation(values[SHARED:], lags)[0]
        unexplained = 1 + np.exp(2 * values[3]) - correlation
        change = drawings.spread * np.exp(values[1]) * np.sqrt(2 * unexplained)
        kernels.plot(lags * drawings.span, correlation, line_style, color=colour)
        changes.plot(lags * drawings.span, change, line_style, color=colour)
