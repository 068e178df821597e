"""The report's numbers and tables as LaTeX, for a manuscript to `\\input`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from textwrap import wrap

from anyascii import anyascii

from fitlimits.errors import InputError
from fitlimits.studies.reporting import Table

HEADING_LETTERS = 12  # a longer heading is set on several lines


def _greek_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")


_DIGITS = "Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"
_MATH = {
    **{sign: sign for sign in "<>|[]*"},  # `[` and `*` would be read as part of a `\\` before them
    **{"−": "-", "±": r"\pm", "×": r"\times", "÷": r"\div", "·": r"\cdot", "√": r"\surd"},
    **{"≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "∞": r"\infty", "ℓ": r"\ell", "→": r"\to"},
    **{"²": "^2", "³": "^3", "ᵀ": r"^\top", "′": "'", "½": r"\frac{1}{2}", "\\": r"\backslash"},
    **{letter: "\\" + _greek_name(letter).lower() for letter in "αβγδεζηθικλμνξπρστυφχψω"},
    **{letter: "\\" + _greek_name(letter).title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"},
}
_ESCAPES = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--"},
    **{sign: rf"\ensuremath{{{{{math}}}}}" for sign, math in _MATH.items()},
}
# What pdflatex can set with no package. Its default fonts lack a few of the Latin letters.
_LATIN = set(map(chr, (*range(0x20, 0x7F), *range(0xA0, 0x180)))) - set(
    "«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ"
)
_PRINTABLE = {*_LATIN, *_ESCAPES, *"‘’“”—…"}


def escaped(text: str) -> str:
    """Return LaTeX that prints this plain text, and needs no package.

    A word with a letter that pdflatex cannot set is transliterated: Логит becomes Logit.
    """
    plain = re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text))
    words = re.findall(r"\w+|\W", plain)
    latin = "".join(word if set(word) <= _PRINTABLE else anyascii(word) for word in words)
    quoted = re.sub(r'"([^"]*)"', r"``\1''", latin)
    return quoted.translate(str.maketrans(_ESCAPES)).replace(" = ", "~=~")


def macro_name(words: str) -> str:
    """Return "oracle beta_bias" as OracleBetaBias. A macro has no digits, so G2 becomes GTwo."""
    spelled = re.sub(
        r"\d", lambda digit: f" {_DIGITS[int(digit[0])]} ", words.replace("10", " ten ")
    )
    return "".join(word.capitalize() for word in re.findall("[A-Za-z]+", spelled))


def check_scenario_names(names: Iterable[str]) -> None:
    """Raise InputError if two scenarios' captions would be macros of one name."""
    seen: dict[str, str] = {}
    for name in names:
        if (other := seen.setdefault(macro_name(name), name)) != name:
            raise InputError(
                f"The scenarios {other} and {name} would have one name in LaTeX. Rename one."
            )


def macros(texts: Mapping[str, str], prefix: str = "") -> str:
    """Return a `\\newcommand` for each text, named by `prefix` and the `macro_name` of its key."""
    return "".join(
        f"\\newcommand{{\\{prefix}{macro_name(key)}}}{{{escaped(text)}}}\n"
        for key, text in texts.items()
    )


def booktabs(table: Table) -> str:
    """Return a table as a `tabular` for booktabs, with columns of numbers flush right."""
    columns = zip(*table.rows, strict=True) if table.rows else [()] * len(table.headings)
    sides = ["l" if any(map(str.isalpha, "".join(column))) else "r" for column in columns]
    headings = [
        rf"\shortstack[{side}]{{{_stacked(heading)}}}"
        for side, heading in zip(sides, table.headings, strict=True)
    ]
    rows = [" & ".join(map(_entry, row)) + r" \\" for row in table.rows]
    begin = rf"\begin{{tabular}}{{@{{}}{''.join(sides)}@{{}}}}"
    lines = begin, r"\toprule", " & ".join(headings) + r" \\", r"\midrule", *rows
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _entry(text: str) -> str:
    lines = r" \\ ".join(map(escaped, text.split("\n")))
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{lines}\end{{tabular}}" if "\n" in text else lines


def _stacked(heading: str) -> str:
    lines = wrap(heading, HEADING_LETTERS, break_long_words=False, break_on_hyphens=False)
    return r" \\ ".join(rf"\strut {escaped(line)}" for line in lines)
