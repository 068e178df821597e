import io
import warnings

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from fitlimits import plotting
from fitlimits.plotting import legible, save, save_for_report, styled


@styled
def labelled(label):
    figure = Figure(figsize=(8, 4))
    axes = figure.subplots()
    axes.plot([0, 1], label=label)
    axes.set_yticks([0, 1], [f"{label} a", f"{label} b"])
    axes.set(title=label, xlabel=label, ylabel=label)
    figure.legend(loc="outside lower center")
    return figure


def drawn(label, form="png"):
    figure = legible(labelled(label))
    with warnings.catch_warnings(action="error"):
        figure.savefig(io.BytesIO(), format=form)
    return figure


@pytest.mark.parametrize("form", ["png", "pdf", "svg"])
@pytest.mark.parametrize("label", ["word " * 400, "北京", "观测站" * 200, "a\tb\x1b", "a\n" * 90])
def test_any_label_is_drawn_without_a_warning_and_leaves_room(label, form):
    axes = drawn(label, form).axes[0]
    assert min(axes.get_position().size) > 0.3


def test_long_labels_keep_the_end_that_tells_them_apart():
    ticks = drawn("word " * 400).axes[0].get_yticklabels()
    assert [tick.get_text()[-1] for tick in ticks] == ["a", "b"]


def test_ordinary_text_is_left_alone():
    figure = drawn("Größe in µm, $5")
    assert figure.axes[0].get_title("left") == "Größe in µm, $5"
    assert not figure.get_suptitle()


def test_another_font_supplies_a_missing_character():
    figure = drawn("の")  # not in DejaVu Sans, but in a font that comes with Matplotlib
    texts = [text for text in figure.findobj(Text) if "の" in text.get_text()]
    assert len(texts) >= 6
    assert not figure.get_suptitle()


def test_a_character_in_no_font_is_spelled_out(monkeypatch):
    monkeypatch.setattr(
        "fitlimits.plotting._font_with", lambda c, own: own if c.isascii() else None
    )
    figure = drawn("北")
    assert figure.axes[0].get_xlabel() == r"\u5317"
    assert "no installed font" in figure.get_suptitle()


def test_a_studys_figure_draws_any_name_in_full(tmp_path):
    figure = labelled("逻辑")
    figure.suptitle(title := "word " * 30 + "end")
    with warnings.catch_warnings(action="error"):
        save_for_report(figure, tmp_path / "a.png", tmp_path / "a.pdf")
    assert figure.get_suptitle().startswith(title)


def test_a_users_matplotlibrc_changes_nothing(tmp_path):
    own = {"text.usetex": True, "savefig.bbox": "tight", "axes.formatter.use_mathtext": True}
    for name, settings in ("plain", {}), ("own", own):
        with matplotlib.rc_context(settings):
            save(legible(labelled("a_b 5% #1")), tmp_path / f"{name}.png")
            assert all(matplotlib.rcParams[key] == value for key, value in settings.items())
    assert (tmp_path / "own.png").read_bytes() == (tmp_path / "plain.png").read_bytes()


def write_cff_font(path, character):
    """Write an OpenType font without TrueType outlines, whose one glyph is a triangle."""
    pen = T2CharStringPen(600, None)
    pen.moveTo((0, 0))
    pen.lineTo((300, 600))
    pen.lineTo((600, 0))
    pen.closePath()
    glyphs = {".notdef": pen.getCharString(), "triangle": pen.getCharString()}
    font = FontBuilder(1000, isTTF=False)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(character): "triangle"})
    font.setupCFF("Late", {}, glyphs, {})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (600, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Late", "styleName": "Regular", "psName": "Late"})
    font.setupOS2()
    font.setupPost()
    font.save(path)


def test_a_font_installed_after_matplotlib_listed_them_is_found_and_embedded(tmp_path, monkeypatch):
    character = "\U000f1234"  # for private use, so that no other font has it
    write_cff_font(tmp_path / "late.otf", character)
    monkeypatch.setattr(font_manager, "X11FontDirectories", [str(tmp_path)])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    monkeypatch.setattr(plotting, "_installed_families", plotting._installed_families.__wrapped__)
    for label, truetype in (character, False), ("plain", True):
        figure = legible(labelled(label))
        save(figure, tmp_path / "figure.pdf")
        assert figure.axes[0].get_xlabel() == label
        assert (b"/FontFile2" in (tmp_path / "figure.pdf").read_bytes()) == truetype
