"""Make a command from an analysis's options, and deliver its results."""

import atexit
import gc
import sys
from collections.abc import Callable
from importlib import import_module
from inspect import Parameter, Signature, cleandoc, signature
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import typer
from typer.core import TyperCommand

import fitlimits
from fitlimits.analyses.options import Column, OptionModel, Reading, TableFile, flag, options_of
from fitlimits.errors import InputError
from fitlimits.tables.paths import find_files
from fitlimits.writing import whole_file

PLOT_FORMATS = (".png", ".pdf", ".svg")

FILES_HELP = (
    "FILE is CSV or other delimited text, Excel or Parquet. Several files, such as sessions/*.csv, "
    "are joined by column name, and the column 'file' holds each one's name. COL is a column's "
    "name. COLS and LABELS are one or more, separated by commas."
)

Files = Annotated[list[Path] | None, typer.Argument(metavar="FILE", hidden=True)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]
Output = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write the results to this CSV file.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a figure: .png, .pdf or .svg.")
]


class FilesCommand(TyperCommand):
    """A command whose usage line shows its files as the manual does."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["FILE...", "[OPTIONS]"]


def command(name: str) -> Callable[..., None]:
    """Return the function from which Typer makes the command of this name."""
    options = options_of(name)

    def run(
        files: Files = None,
        *,
        json: Json = False,
        output: Output = None,
        plot: Plot = None,
        **given: Any,
    ) -> None:
        from fitlimits.analyses.files import analyse_file

        atexit.register(gc.freeze)  # the last search for garbage is a fifth of a short command
        files = find_files(files) if files else []
        further = [given[key] for key in options.described(TableFile) if given[key]]
        sources = files + (find_files(further) if further else [])
        _check_destinations(output, plot, sources)  # first, so that a wrong path wastes no work
        for key, value in given.items():
            # A repeated option adds to its list. Conditions and columns may have commas inside.
            if isinstance(value, list) and key not in ("where", *options.described(Column)):
                given[key] = ",".join(value)
        checked = options.checked(given)
        if files:
            results = analyse_file(name, files, progress=True, **given)
        else:
            results = getattr(fitlimits, name)(progress=True, **given)
        _deliver(name, results, checked, json, output, plot)

    files, *delivery, _ = signature(run).parameters.values()
    parameters = _flags(options)
    if options.reads_files:
        parameters = [files.replace(default=Parameter.empty), *parameters, *_flags(Reading)]
    vars(run)["__signature__"] = Signature(parameters + delivery)
    run.__annotations__ = {}  # Typer would prefer these to the signature's, where names coincide
    run.__doc__ = cleandoc(options.__doc__ or "") + f"\n\n{FILES_HELP}" * options.reads_files
    return run


def _flags(model: type[OptionModel]) -> list[Parameter]:
    """Return a parameter for each field. Typer collects the text, and the model checks it."""
    parameters = []
    for name, option in model.described().items():
        field, several = model.model_fields[name], model.takes_several(name)
        kinds = [field.annotation, *get_args(field.annotation)]
        choices = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
        usual = "N" if int in kinds else "NUMBER" if float in kinds else "TEXT"
        if isinstance(option, Column):
            usual = "COLS" if several else "COL"
        metavar = option.metavar or "|".join(choices) or usual
        kind = bool if bool in kinds else list[str] if several else str
        default = Parameter.empty if field.is_required() else field.default
        parameters.append(
            Parameter(
                name,
                Parameter.KEYWORD_ONLY,
                default=[default] if several and isinstance(default, str) else default,
                annotation=Annotated[
                    kind, typer.Option(flag(name), help=option.help, metavar=metavar)
                ],
            )
        )
    return parameters


def _check_destinations(output: Path | None, plot: Path | None, sources: list[Path]) -> None:
    if plot and plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"--plot must end in one of {', '.join(PLOT_FORMATS)}.")
    if output and output.suffix.lower() not in (".csv", ".txt", ""):
        raise InputError("--output writes CSV, so its name should end in .csv.")
    for path in filter(None, (output, plot)):
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: name a file in a folder that exists.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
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
