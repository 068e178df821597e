"""What the commands' options share.

Each command's options are one pydantic model, `Options` in its options.py. A field of it is a flag
of the command, a key under `own_data` and a keyword of the public function. These modules import
nothing heavy, so that `--help` is quick.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo
from pydantic_core import ErrorDetails

from fitlimits.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

Names = str | Sequence[str]  # several names, as a list or separated by commas
Label = str | float  # the content of a cell
Labels = Label | Sequence[Label]

_FROM_PYTHON = "keywords"  # the context of a validation that is not of the config
_NUMBERS = {"int": "a whole number", "float": "a number", "bool": "true or false"}


@dataclass(frozen=True)
class Option:
    """What an option means, and the word that stands for its value in `--help`."""

    help: str
    metavar: str | None = None


class Column(Option):
    """An option that names columns, which are then read from the file."""


class Alternatives(Column):
    """An option that names columns of which each row uses one, so that a file may lack some."""


class Prefixes(Option):
    """An option whose values begin the names of columns. All such columns are read."""


class TableFile(Option):
    """An option that names the file of a second table, which is read as the first is."""


def _as_text(value: Any, info: ValidationInfo) -> str:
    """Take a number for a name or a label. In the config, YAML may have made True of `yes`."""
    if info.context != _FROM_PYTHON and type(value) not in (str, int, float):
        raise ValueError("It must be text; put it in quotes.")
    return str(value)


def _as_texts(value: Any, info: ValidationInfo) -> str | list[str]:
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return [_as_text(item, info) for item in value]
    return _as_text(value, info)


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[str | list[str], BeforeValidator(_as_texts)]

By = Annotated[Texts | None, Column("Analyse each combination of these columns separately.")]
Missing = Annotated[
    Texts | None, Option("Codes for no value, such as -99, besides empty and NA.", "LABELS")
]
XType = Annotated[
    Literal["number", "date"] | None,
    Option("Whether digits such as 200101 in x are a number or a date."),
]
DateFormat = Annotated[
    Text | None,
    Option(
        "How dates are written, such as '%d/%m/%Y %H:%M'. A date in several columns is first "
        "joined by spaces.",
        "FORMAT",
    ),
]


def flag(name: str) -> str:
    """Return the command line's spelling of an option: --x-type for x_type."""
    return "--" + name.replace("_", "-")


class OptionModel(BaseModel):
    """Options, each a field that is annotated with an `Option`."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def checked(cls, keywords: Mapping[str, Any]) -> Self:
        """Return the options among `keywords`, or raise InputError about the first bad value."""
        own = {name: keywords[name] for name in cls.model_fields if name in keywords}
        try:
            return cls.model_validate(own, context=_FROM_PYTHON)
        except ValidationError as error:
            raise InputError(_message(error.errors()[0])) from None

    @classmethod
    def described(cls, kind: type[Option] = Option) -> dict[str, Option]:
        """Return the description of each option of this kind, by the option's name."""
        return {
            name: note
            for name, field in cls.model_fields.items()
            for note in field.metadata
            if isinstance(note, kind)
        }

    @classmethod
    def takes_several(cls, name: str) -> bool:
        """Return whether the option of this name may have a list of values."""
        return cls.model_fields[name].annotation in (str | list[str], Texts | None)


def _message(error: ErrorDetails) -> str:
    if not error["loc"]:  # from a model's own validator, which names the flags itself
        return str(error["ctx"]["error"])
    remedy = error["msg"].removeprefix("Value error, ").replace("Input should", "It must")
    if wanted := _NUMBERS.get(error["type"].partition("_")[0]):
        remedy = f"It must be {wanted}"
    return f"{flag(str(error['loc'][0]))} is {error['input']!r:.60}. {remedy.rstrip('.')}."


class CommandOptions(OptionModel):
    """The base of each command's `Options`, whose docstring is the command's help."""

    reads_files: ClassVar[bool] = True

    def other_columns(self) -> tuple[list[str], list[str]]:
        """Return the columns needed besides those of `Column` options, and those used if there."""
        return [], []

    def columns_of_table_file(self) -> tuple[Texts, Texts | None]:
        """Return the columns that a `TableFile` needs, and those that are used if it has them."""
        return [], None

    def for_table(self, table: "pd.DataFrame") -> Self:
        """Return the options with several columns as lists. A comma may be part of one's name."""
        import pandas as pd

        from fitlimits.tables.columns import named

        if not isinstance(table, pd.DataFrame):
            raise InputError(
                f"The table must be a pandas DataFrame, and is of type {type(table).__name__}. "
                "To read a file, use fitlimits.read_table."
            )
        lists = {
            name: named(table, getattr(self, name))
            for name in self.described(Column)
            if self.takes_several(name) and getattr(self, name) is not None
        }
        return self.model_copy(update=lists)


class Reading(OptionModel):
    """How files are read. Every command that reads files has these options besides its own."""

    where: Annotated[
        Texts | None,
        Option(
            "Keep only the rows where COL is A or B. COL!=A,B drops them, and COL!= drops those "
            "where it is empty. 'COL<A', <=, > and >= compare numbers and ISO dates. May be "
            "repeated.",
            "COL=A,B",
        ),
    ] = None
    encoding: Annotated[
        Text | None, Option("For text that is not UTF-8, such as cp1252 or utf-16.", "NAME")
    ] = None
    columns: Annotated[
        Texts | None, Option("The names of all the columns of a file without a header.", "NAMES")
    ] = None
    sheet: Annotated[Text | None, Option("Which sheet of an Excel workbook.", "NAME")] = None
    decimal: Annotated[
        Literal[",", "."] | None,
        Option("The decimal mark of a text file, if numbers such as 1,234 leave it open.", "MARK"),
    ] = None


def options_of(command: str) -> type[CommandOptions]:
    """Return the `Options` of the command of this name."""
    return import_module(f"fitlimits.analyses.{command}.options").Options
