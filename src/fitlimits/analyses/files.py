"""Run an analysis on files, reading only the columns that its options name."""

from contextlib import suppress
from typing import Any

import pandas as pd

import fitlimits
from fitlimits.analyses.options import (
    Alternatives,
    Column,
    CommandOptions,
    Prefixes,
    Reading,
    options_of,
)
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.columns import listed, named, quoted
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
    fixed, optional = options.other_columns()
    needed, alternatives = list[str](), None
    for name, option in options.described(Column).items():
        if isinstance(option, Alternatives):
            alternatives = getattr(options, name)
        elif value := getattr(options, name):
            needed += listed(value) if options.takes_several(name) else [value]
    needed += fixed
    if not needed and not alternatives:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    prefixes = [p for name in options.described(Prefixes) for p in listed(getattr(options, name))]
    how = reading.where, reading.encoding, reading.columns, reading.sheet, prefixes
    try:
        return read_files(paths, needed + listed(alternatives), optional, *how)
    except InputError:
        # Each file may have only one of the alternatives, or the commas may be part of one name.
        if len(either := listed(alternatives)) > 1 and needed:
            whole = [alternatives] if isinstance(alternatives, str) else []
            with suppress(InputError):
                table, warnings = read_files(paths, needed, optional + either + whole, *how)
                if set(named(table, alternatives)) <= set(table):
                    return table, warnings
        raise
