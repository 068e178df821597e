"""The `fitlimits` command."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from fitlimits.analyses import COMMANDS
from fitlimits.analyses.options import options_of
from fitlimits.cli import experiment
from fitlimits.cli.analyses import FilesCommand, command
from fitlimits.cli.reproduce import PASS_THROUGH, reproduce
from fitlimits.cli.verify import verify
from fitlimits.errors import InputError

app = typer.Typer(
    help="How well could any model do, and how far can a fitted length-scale be trusted?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # the boxed help would show Python's types, such as <bool>
    context_settings={"max_content_width": 100},
)
for name in COMMANDS:
    run = command(name)
    style = FilesCommand if options_of(name).reads_files else None
    app.command(name, cls=style, short_help=str(run.__doc__).partition(".")[0] + ".")(run)
app.command(context_settings=PASS_THROUGH, options_metavar="[TARGETS] [SNAKEMAKE OPTIONS]")(
    reproduce
)
app.command(short_help="Check a results folder against the reference.")(verify)
app.add_typer(experiment.app, name="experiment")


@app.callback(invoke_without_command=True)
def _options(
    show: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if show:
        print(f"fitlimits {version('fitlimits')}")
        raise typer.Exit


def main() -> None:
    """Run the command; bad input ends with a message and status 2."""
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except MemoryError:
        print("Error: There is not enough memory. Try fewer rows or groups.", file=sys.stderr)
        sys.exit(2)
