"""One look for every figure: colour-blind-safe hues, and the truth in black."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, NullLocator

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
MAGENTA, SKY, GREY, TRUTH = "#CC00AA", "#56B4E9", "#777777", "black"
COLOURS = (BLUE, ORANGE, GREEN, MAGENTA, SKY, RED, GREY)
MARKERS = "os^vDPX"

_STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.frameon": False,
    "lines.markersize": 4,
    "pdf.fonttype": 42,
    "savefig.dpi": 150,
    "text.parse_math": False,  # labels come from users' files, where $ is only a dollar sign
}


def styled(draw: Callable[..., Figure]) -> Callable[..., Figure]:
    """Draw in the shared style, without changing the caller's Matplotlib settings."""

    @wraps(draw)
    def styled_draw(*arguments: Any, **options: Any) -> Figure:
        with matplotlib.rc_context(_STYLE):
            return draw(*arguments, **options)

    return styled_draw


def save(figure: Figure, *paths: Path) -> None:
    """Write the figure in the format of each path's extension."""
    with matplotlib.rc_context(_STYLE):
        for path in paths:
            figure.savefig(path, metadata={"CreationDate": None} if path.suffix == ".pdf" else None)


def log_x(axes: Axes, ticks: Sequence[float]) -> None:
    """Make the x axis logarithmic, with plain numbers at `ticks`."""
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def plain_ticks(axis: Axis) -> None:
    """Label a logarithmic axis with plain numbers. The default labels need math text."""
    axis.set_major_formatter("{x:g}")
    axis.set_minor_formatter(NullFormatter())


def legend_below(figure: Figure, axes: Axes, columns: int) -> None:
    """Put one panel's legend under the whole figure."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def first(groups: list[Any], limit: int, figure: Figure) -> list[Any]:
    """Return as many groups as a figure can hold, and say on it if that leaves some out."""
    if len(groups) > limit:
        figure.suptitle(f"The first {limit} of {len(groups)} groups")
    return groups[:limit]
