"""One look for every figure: colour-blind-safe hues, and the truth in black."""

import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.style
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.legend import Legend
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter, NullLocator
from numpy.typing import ArrayLike

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
MAGENTA, SKY, GREY, TRUTH = "#CC00AA", "#56B4E9", "#777777", "black"
COLOURS = (BLUE, ORANGE, GREEN, MAGENTA, SKY, RED, GREY)
MARKERS = "os^vDPX"
WIDTH = 5.5  # inches, of a figure of the report; its labels can then be read on a phone
ONE_COLUMN, TWO_COLUMNS = 88 / 25.4, 180 / 25.4  # inches, of a journal's page
LETTERS_AN_INCH, TICK_LETTERS, LABEL_LETTERS = 15, 40, 50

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
    "savefig.dpi": 150,
    "text.parse_math": False,  # labels come from users' files, where $ is only a dollar sign
}
# On Matplotlib's defaults, so that no user's matplotlibrc can break a figure or change its size.
_shared_style = partial(matplotlib.style.context, ["default", _STYLE])


def styled(draw: Callable[..., Figure]) -> Callable[..., Figure]:
    """Draw in the shared style, without changing the caller's Matplotlib settings."""

    @wraps(draw)
    def styled_draw(*arguments: Any, **options: Any) -> Figure:
        with _shared_style():
            return draw(*arguments, **options)

    return styled_draw


def save(figure: Figure, *paths: Path) -> None:
    """Write the figure in the format of each path's extension."""
    with _shared_style():
        matplotlib.rcParams["pdf.fonttype"] = _pdf_font_type(figure)
        if engine := figure.get_layout_engine():  # savefig would draw twice more for each file
            engine.execute(figure)
        with matplotlib.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
            for path in paths:
                undated = {"CreationDate": None} if path.suffix == ".pdf" else None
                figure.savefig(path, metadata=undated)


def save_for_report(figure: Figure, png: Path, pdf: Path) -> None:
    """Write a PNG as the figure was drawn, and a PDF laid out anew for a journal's page.

    One panel gets one column, and several get two. A figure far too wide for that keeps its width.
    """
    layout, (width, height) = figure.get_layout_engine(), figure.get_size_inches()
    save(legible(figure, shorten=False), png)
    if len(figure.axes) == 1 and not figure.legends:
        figure.set_size_inches(ONE_COLUMN, min(height, 0.8 * ONE_COLUMN))
    elif width < 1.5 * TWO_COLUMNS:
        figure.set_figwidth(TWO_COLUMNS)
    figure.set_layout_engine(layout)
    save(figure, pdf)


def log_x(axes: Axes, ticks: Sequence[float]) -> None:
    """Make the x axis logarithmic, with plain numbers at `ticks`."""
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def shade_share(axes: Axes, x: ArrayLike, share: ArrayLike, label: str | None = None) -> None:
    """Shade a share behind the curves, on a scale at the right that runs from 0 to 100%."""
    height = axes.get_xaxis_transform()
    axes.fill_between(x, share, color=GREY, alpha=0.25, linewidth=0, transform=height, label=label)
    if (cell := axes.get_subplotspec()) and cell.is_last_col() and not axes.texts:
        for level in 0, 0.5, 1:
            axes.text(
                1.02, level, f"{level:.0%}", color=GREY, va="center", transform=axes.transAxes
            )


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


def legible(figure: Figure, shorten: bool = True) -> Figure:
    """Make a finished figure's text drawable, whatever a user's file has put in it.

    With `shorten`, a long line loses its middle. A character that the font lacks is taken from
    another installed font, or else shown by its code, with a note on the figure.
    """
    room: dict[Text, float] = {}  # in inches
    most: dict[Text, float] = {}  # letters, for a y label to stay within its row of panels
    for axes in figure.axes:
        width, height = axes.get_position().size * figure.get_size_inches()
        room |= dict.fromkeys(axes.findobj(Text), width) | {axes.yaxis.label: height}
        if cell := axes.get_subplotspec():
            share = len(cell.rowspan) / cell.get_geometry()[0]
            most[axes.yaxis.label] = 0.85 * LETTERS_AN_INCH * share * figure.get_figheight()
    for legend in figure.findobj(Legend):
        room |= dict.fromkeys(legend.findobj(Text), 0)
    lacking: set[str] = set()

    def mended(text: Text, letters: float) -> dict[str, Any]:
        own = text.get_fontfamily()
        fonts = {c: _font_with(c, own[0]) for c in text.get_text() if c != "\n"}
        lacking.update(c for c, font in fonts.items() if not font and c.isprintable())
        spelled = text.get_text().translate({ord(c): ascii(c)[1:-1] for c in fonts if not fonts[c]})
        lines = [_shortened(line, letters) for line in spelled.split("\n")[:3]]
        families = list(dict.fromkeys([*own, *filter(None, fonts.values())]))
        return {"text": "\n".join(lines) if shorten else spelled, "fontfamily": families}

    with _shared_style():
        for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
            labels = axis.get_majorticklabels()
            ticks = [mended(label, TICK_LETTERS) for label in labels]
            if [tick["text"] for tick in ticks] != [label.get_text() for label in labels]:
                axis.set_ticks(axis.get_majorticklocs(), [tick["text"] for tick in ticks])
        for text in figure.findobj(Text):
            inches = room.get(text, figure.get_figwidth())
            letters = max(LABEL_LETTERS, LETTERS_AN_INCH * inches)
            text.set(**mended(text, min(letters, most.get(text, letters))))
        if lacking:
            note = (
                "Codes stand for characters that no installed font has. Install one, such as Noto."
            )
            figure.suptitle(f"{figure.get_suptitle()}\n{note}".strip(), fontsize=9)
    return figure


def _shortened(line: str, letters: float) -> str:
    """Keep both ends, where labels tend to differ. A Chinese character is two letters wide."""
    width = len(line) + sum(unicodedata.east_asian_width(c) in "WF" for c in line)
    kept = int(letters / 2 * len(line) / max(width, 1))
    return line if width <= letters else f"{line[: kept - 1]}…{line[-kept:]}"


@cache
def _font_with(character: str, preferred: str) -> str | None:
    """Return a font family that has the character, if there is one."""
    if not character.isprintable() and character <= "\x9f":
        return None
    if _has(preferred, character):
        return preferred
    return next((family for family in _installed_families() if _has(family, character)), None)


def _has(family: str, character: str) -> bool:
    return bool(_font(family).get_char_index(ord(character)))


def _font(family: str) -> FT2Font:
    return font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties(family=[family]))
    )


@cache
def _installed_families() -> list[str]:
    """Return the font families, with those installed since Matplotlib cached its list of them."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError):  # such as a font of bitmaps
            manager.addfont(path)
    regular = [font for font in manager.ttflist if (font.style, font.weight) == ("normal", 400)]
    # Last Resort draws only boxes, and TeX's fonts put other signs at the letters' places.
    return sorted({f.name for f in regular if not f.name.startswith(("Last Resort", "cm"))})


def _pdf_font_type(figure: Figure) -> int:
    """Return 42, which journals ask for, unless a font has no TrueType outlines to embed so.

    Noto's Chinese, Japanese and Korean fonts have none. Type 3 can hold any font.
    """
    families = {family for text in figure.findobj(Text) for family in text.get_fontfamily()}
    profiles = [_font(family).get_sfnt_table("maxp") for family in families]  # 1.0 in TrueType
    return 42 if all(profile and profile["version"] == (1, 0) for profile in profiles) else 3
