"""An option is declared once: as a field, which becomes a flag, a keyword and an own_data key.

This module and each command's options.py import nothing heavy, so that `--help` is quick.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import update_wrapper
from importlib import import_module
from inspect import Parameter, getdoc, signature
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from fitlimits.errors import InputError

Returned = TypeVar("Returned")

Names = str | Sequence[str]  # several, as a list or separated by commas


@dataclass(frozen=True)
class Option:
    """What an option means, and the word that stands for its value in `--help`."""

    help: str
    metavar: str | None = None
    choices: tuple[str, ...] = ()


class Column(Option):
    """An option that names columns, which are then read from the file."""


class Alternatives(Column):
    """An option that names columns of which each row uses one, so that a file may lack some."""


By = Annotated[Names | None, Column("Analyse each combination of these columns separately.")]
Missing = Annotated[
    str | float | Sequence[str | float] | None,
    Option("Codes for no value, such as -99, besides empty and NA.", "LABELS"),
]
XType = Annotated[
    str | None,
    Option(
        "Whether digits such as 200101 in x are a number or a date.", choices=("number", "date")
    ),
]
Progress = Annotated[bool, Option("Show a progress bar, if standard error is a terminal.")]


@dataclass(frozen=True)
class CommandOptions:
    """The base of each command's `Options`, whose docstring is the command's help."""

    reads_files: ClassVar[bool] = True

    def __post_init__(self) -> None:
        for name, key in declared(type(self)).items():
            value, choices = getattr(self, name), key.option.choices
            if choices and value is not None and value not in choices:
                raise InputError(f"{key.flag} is {value!r}. It must be {' or '.join(choices)}.")

    def other_columns(self) -> tuple[list[str], list[str]]:
        """Return the columns needed besides those of `Column` options, and those used if there."""
        return [], []


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How files are read. Every command that reads files has these options besides its own."""

    where: Annotated[
        Names | None,
        Option(
            "Keep only the rows where COL is A or B. COL!=A,B drops them, and COL!= drops those "
            "where it is empty. May be repeated.",
            "COL=A,B",
        ),
    ] = None
    encoding: Annotated[
        str | None, Option("For text that is not UTF-8, such as cp1252 or utf-16.", "NAME")
    ] = None
    columns: Annotated[
        Names | None, Option("The names of all the columns of a file without a header.", "NAMES")
    ] = None


@dataclass(frozen=True)
class Declared:
    """One option, as the command line and the config need to know it."""

    parameter: Parameter
    option: Option
    kind: type  # of one value: str, int, float or bool
    many: bool

    @property
    def flag(self) -> str:
        return "--" + self.parameter.name.replace("_", "-")


def options_of(command: str) -> type[CommandOptions]:
    """Return the `Options` of the command of this name."""
    return import_module(f"fitlimits.analyses.{command}.options").Options


def declared(options: Callable[..., Any]) -> dict[str, Declared]:
    """Return the options that a user sets, by name. `progress` is for Python alone."""
    found = {}
    for name, parameter in signature(options).parameters.items():
        hint, option = get_args(parameter.annotation)
        kinds = get_args(hint) or (hint,)
        if name != "progress":
            found[name] = Declared(parameter, option, kinds[0], any(map(get_args, kinds)))
    return found


def takes(options: type) -> Callable[[Callable[..., Returned]], Callable[..., Returned]]:
    """Turn `analyse(table, options)` into a public function with a keyword for each option."""

    def decorate(analyse: Callable[..., Returned]) -> Any:
        own = signature(analyse)
        *leading, _ = own.parameters.values()
        keywords, lines = [], []
        for name, parameter in signature(options).parameters.items():
            hint, option = get_args(parameter.annotation)
            keywords.append(parameter.replace(annotation=hint))
            lines.append(f"    {name}: {option.help}")
        public = own.replace(parameters=leading + keywords)

        def function(*arguments: Any, **given: Any) -> Returned:
            given = public.bind(*arguments, **given).arguments
            tables = [given.pop(parameter.name) for parameter in leading]
            return analyse(*tables, options(**given))

        update_wrapper(function, analyse)
        function.__doc__ = "\n".join([f"{getdoc(analyse)}\n\nKeywords:", *lines])
        function.__annotations__ = {p.name: p.annotation for p in leading + keywords}
        vars(function)["__signature__"] = public
        return function

    return decorate
