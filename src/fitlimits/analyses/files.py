"""Run an analysis on files, reading only the columns that its options name."""

from contextlib import suppress
from typing import Any

import pandas as pd

import fitlimits
from fitlimits.analyses.options import (
    Alternatives,
    Column,
    CommandOptions,
    Option,
    Prefixes,
    Reading,
    TableFile,
    options_of,
)
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.columns import entries, listed, named, quoted
from fitlimits.tables.headers import Request
from fitlimits.tables.paths import Paths
from fitlimits.tables.reader import read_files


def analyse_file(command: str, paths: Paths, **given: Any) -> Results:
    """Call the public function named `command` on the table in one file, or in several.

    `given` has the command's options, and those of `Reading`.
    """
    options, reading = options_of(command).checked(given), Reading.checked(given)
    table, warnings = _read(command, paths, options, reading)
    if table.empty:
        raise InputError(f"There are no rows of data in {quoted(table.attrs['files'])}.")
    own = {name: value for name, value in given.items() if name not in Reading.model_fields}
    for name in options.described(TableFile):
        if path := getattr(options, name):
            needed, optional = map(listed, options.for_table(table).columns_of_table_file())
            request = Request(needed, optional, encoding=reading.encoding, decimal=reading.decimal)
            own[name], further = read_files(path, request, None)
            warnings += further
    try:
        results = getattr(fitlimits, command)(table, **own)
    except InputError as error:
        raise InputError(" ".join([str(error), *warnings])) from None
    for record in results:
        record["warnings"] += warnings
    return results


def _read(
    command: str, paths: Paths, options: CommandOptions, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    """Return the columns that the options name, and any warnings about the files."""

    def values(kind: type[Option]) -> list[str]:
        return [e for name in options.described(kind) for e in entries(getattr(options, name))]

    fixed, optional = options.other_columns()
    alternatives = values(Alternatives)
    numbers = [name for name in optional if name.isdecimal()]  # as in --passes 40
    needed = [entry for entry in values(Column) if entry not in [*alternatives, *numbers]] + fixed
    if not needed and not alternatives:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    prefixes = [prefix for entry in values(Prefixes) for prefix in listed(entry)]
    how = reading.columns, reading.encoding, reading.sheet, reading.decimal, prefixes
    try:
        return read_files(paths, Request(needed + alternatives, optional, *how), reading.where)
    except InputError:
        if needed and "," in ",".join(alternatives):  # each file may have only one of them
            with suppress(InputError):
                request = Request(needed, optional + alternatives, *how)
                table, warnings = read_files(paths, request, reading.where)
                if all(set(named(table, entry)) <= set(table) for entry in alternatives):
                    return table, warnings
        raise
