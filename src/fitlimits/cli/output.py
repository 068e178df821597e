"""The options that all analyses share, and what they do with the results."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fitlimits.errors import InputError

if TYPE_CHECKING:
    from fitlimits.analyses.results import Results

PLOT_FORMATS = (".png", ".pdf", ".svg")


def columns_option(description: str) -> Any:
    return typer.Option(metavar="COLS", help=description)


def column_option(description: str) -> Any:
    return typer.Option(metavar="COL", help=description)


File = Annotated[Path, typer.Argument(help="A CSV, TSV, Excel or Parquet file.")]
By = Annotated[list[str] | None, columns_option("Analyse each combination of these separately.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Output = Annotated[Path | None, typer.Option(help="Also write the results to this CSV file.")]
Plot = Annotated[Path | None, typer.Option(help="Save a figure: .png, .pdf or .svg.")]


@dataclass(frozen=True)
class Delivery:
    """Where results go. Made before the work, so that a wrong path wastes none of it."""

    json: bool
    output: Path | None
    plot: Path | None
    source: Path | None = None

    def __post_init__(self) -> None:
        if self.plot and self.plot.suffix.lower() not in PLOT_FORMATS:
            raise InputError(f"--plot must end in one of {', '.join(PLOT_FORMATS)}.")
        if self.output and self.output.suffix.lower() not in (".csv", ".txt", ""):
            raise InputError("--output writes CSV, so its name should end in .csv.")
        for path in filter(None, (self.output, self.plot)):
            if path.is_dir() or not path.parent.is_dir():
                raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
            if (
                self.source
                and path.exists()
                and self.source.exists()
                and path.samefile(self.source)
            ):
                raise InputError(f"{path} is the input file. Choose another name for the results.")

    def analyse(self, command: str, show: Callable[["Results"], None], **options: Any) -> None:
        """Run a command on the source file, and deliver its results."""
        from fitlimits.analyses.files import analyse_file

        assert self.source
        # An option that was repeated adds to its list.
        options = {k: ",".join(v) if isinstance(v, list) else v for k, v in options.items()}
        self.deliver(analyse_file(command, self.source, progress=True, **options), show)

    def deliver(self, results: "Results", show: Callable[["Results"], None]) -> None:
        """Write the files, print JSON or call `show`, and put warnings on standard error."""
        from fitlimits.tables.writer import write_csv

        if self.output:
            write_csv(results.to_frame(), self.output)
        try:
            if self.json:
                print(results.to_json())
            else:
                show(results)
            sys.stdout.flush()
        finally:  # also when a reader such as `head` has closed the pipe
            for line in results.warnings():
                print(printable(line), file=sys.stderr)
            if self.plot:
                from fitlimits.plotting import save

                save(results.plot(), self.plot)


def print_table(title: str, rows: Iterable[tuple[dict[str, str], dict[str, object]]]) -> None:
    """Print rows of a group's values and cells. Nothing is cut short to fit the terminal."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for group, cells in rows:
        if not table.columns:
            for name in (*group, *cells):
                table.add_column(Text(printable(name)), justify="right")
        table.add_row(*map(_cell, (*group.values(), *cells.values())))
    console = Console(width=10_000)
    console.print(Text(printable(title), style="bold"))
    console.print(table)
    console.print()


def _cell(value: object) -> Text:
    """Show a value as plain text, and a tuple on several lines."""
    lines = value if isinstance(value, tuple) else ("–" if value is None else value,)
    return Text("\n".join(printable(str(line)) for line in lines))


def number(value: float | None, form: str, interval: list[float] | None = None) -> str:
    """Format a value that may be undefined, with its interval if it has one."""
    if value is None:
        return "–"
    return f"{value:{form}} [{span(interval, form)}]" if interval else f"{value:{form}}"


def span(ends: list[float] | None, form: str) -> str:
    """Format a range that may be undefined."""
    return "–" if not ends or None in ends else f"{ends[0]:{form}}, {ends[1]:{form}}"


def printable(text: str) -> str:
    """Spell out control characters, which would otherwise command the terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
