"""Make a command from an analysis's options, and deliver its results."""

import sys
from collections.abc import Callable
from importlib import import_module
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

import fitlimits
from fitlimits.analyses.options import Column, Declared, declared, options_of
from fitlimits.errors import InputError
from fitlimits.writing import whole_file

PLOT_FORMATS = (".png", ".pdf", ".svg")

File = Annotated[Path | None, typer.Argument(help="A CSV, TSV, Excel or Parquet file.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Output = Annotated[Path | None, typer.Option(help="Also write the results to this CSV file.")]
Plot = Annotated[Path | None, typer.Option(help="Save a figure: .png, .pdf or .svg.")]


def command(name: str) -> Callable[..., None]:
    """Return the function from which Typer makes the command of this name."""
    options = options_of(name)

    def run(
        file: File = None,
        *,
        json: Json = False,
        output: Output = None,
        plot: Plot = None,
        **given: Any,
    ) -> None:
        from fitlimits.analyses.files import analyse_file

        _check_destinations(output, plot, file)  # first, so that a wrong path wastes no work
        # An option that was repeated adds to its list.
        given = {key: ",".join(v) if isinstance(v, list) else v for key, v in given.items()}
        if file:
            results = analyse_file(name, file, progress=True, **given)
        else:
            results = getattr(fitlimits, name)(progress=True, **given)
        _deliver(name, results, options(**given), json, output, plot)

    file, *delivery, _ = signature(run).parameters.values()
    files = [file.replace(default=Parameter.empty)] if options.reads_files else []
    flags = [_flag(key) for key in declared(options).values()]
    vars(run)["__signature__"] = Signature([*files, *flags, *delivery])
    run.__doc__ = options.__doc__
    return run


def _flag(key: Declared) -> Parameter:
    metavar = key.option.metavar or "|".join(key.option.choices) or None
    if isinstance(key.option, Column):
        metavar = metavar or ("COLS" if key.many else "COL")
    option = typer.Option(key.flag, help=key.option.help, metavar=metavar)
    return key.parameter.replace(annotation=Annotated[list[str] if key.many else key.kind, option])


def _check_destinations(output: Path | None, plot: Path | None, source: Path | None) -> None:
    if plot and plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"--plot must end in one of {', '.join(PLOT_FORMATS)}.")
    if output and output.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError("--output writes CSV, so its name should end in .csv.")
    for path in filter(None, (output, plot)):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        if source and path.exists() and source.exists() and path.samefile(source):
            raise InputError(f"{path} is the input file. Choose another name for the results.")


def _deliver(
    name: str, results: Any, options: Any, json: bool, output: Path | None, plot: Path | None
) -> None:
    """Write the files, print JSON or the command's tables, and put warnings on standard error."""
    from fitlimits.analyses.printing import printable
    from fitlimits.tables.writer import write_csv

    if output:
        write_csv(results.to_frame(), output)
    try:
        if json:
            print(results.to_json())
        else:
            import_module(f"fitlimits.analyses.{name}.table").show(results, options)
        sys.stdout.flush()
    finally:  # also when a reader such as `head` has closed the pipe
        for line in results.warnings():
            print(printable(line), file=sys.stderr)
        if plot:
            from fitlimits.plotting import save

            with whole_file(plot) as draft:
                save(results.plot(), draft)
