"""Print tables and numbers in the terminal."""

import math
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(
    title: str, rows: Iterable[tuple[dict[str, str], dict[str, object]]], width: int = 10_000
) -> None:
    """Print rows of a group's values and cells. Nothing is cut short to fit the terminal.

    The group's values are folded onto further lines if the table would exceed `width` columns.
    """
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for group, cells in rows:
        if not table.columns:
            for place, name in enumerate((*group, *cells)):
                heading, whole = Text(printable(name)), place >= len(group)
                table.add_column(heading, justify="right", overflow="fold", no_wrap=whole)
        table.add_row(*map(_cell, (*group.values(), *cells.values())))
    console = Console(width=width)
    console.print(Text(printable(title), style="bold"))
    console.print(table)
    console.print()


def _cell(value: object) -> Text:
    """Show a value as plain text, and a tuple on several lines."""
    lines = value if isinstance(value, tuple) else ("–" if value is None else value,)
    return Text("\n".join(printable(str(line)) for line in lines))


def number(value: float | None, form: str, interval: Sequence[float] | None = None) -> str:
    """Format a value that may be undefined, with its interval if it has one."""
    if value is None or not math.isfinite(value):
        return "–"
    return f"{value:{form}} [{span(interval, form)}]" if interval else f"{value:{form}}"


def span(ends: Sequence[float | None] | None, form: str) -> str:
    """Format a range that may be undefined."""
    return "–" if not ends or None in ends else ", ".join(number(end, form) for end in ends)


def printable(text: str) -> str:
    """Spell out control characters, which would otherwise command the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
