"""How the studies hand their numbers and tables to the report, already formatted as text.

A study's report.py has `numbers(results, config)`, which returns the numbers of its prose by name,
and may have `tables(results, config)`, which returns each `Table` by name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Table:
    """A table of plain text. The first entry of each row names that row."""

    caption: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def fixed(value: float, digits: int = 0) -> str:
    """Return a number with so many decimals and a true minus sign, or a dash if it is missing."""
    return "–" if pd.isna(value) else f"{value:z.{digits}f}".replace("-", "−")


def plus_minus(value: float, error: float, digits: int = 0) -> str:
    """Return a value and its standard error, such as "0.94 ± 0.13"."""
    return fixed(value, digits) + ("" if pd.isna(error) else f" ± {fixed(error, digits)}")


def percent(share: float, digits: int = 1) -> str:
    """Return a share as a percentage, such as "7.6%", or a dash if it is missing."""
    return "–" if pd.isna(share) else f"{fixed(100 * share, digits)}%"


def spanned(values: Iterable[str]) -> str:
    """Return the least and the greatest value, already formatted, as "1 to 4" or just "4"."""
    return " to ".join(dict.fromkeys(values))


def listed(items: Iterable[object]) -> str:
    """Return the items as in a sentence: "1, 2 and 4"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as "1 run" or "1,000 runs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def how_many(count: int, total: int, noun: str) -> str:
    """Return a part of a whole, such as "3 of 8 sizes"."""
    return f"{count:,} of {counted(total, noun)}"
