"""Run an analysis on files, reading only the columns that its options name."""

from contextlib import suppress
from typing import Any

import pandas as pd

import fitlimits
from fitlimits.analyses.options import (
    Alternatives,
    Column,
    CommandOptions,
    Reading,
    declared,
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
    keys = declared(options_of(command)) | declared(Reading)
    for name, value in given.items():  # a config may have a number for a name or a label
        if name in keys and keys[name].kind is str and value is not None:
            given[name] = list(map(str, value)) if isinstance(value, list | tuple) else str(value)
    reading = Reading(**{name: given.pop(name, None) for name in declared(Reading)})
    table, warnings = _read(command, paths, options_of(command)(**given), reading)
    if table.empty:
        raise InputError(f"There are no rows of data in {quoted(table.attrs['files'])}.")
    try:
        results = getattr(fitlimits, command)(table, **given)
    except InputError as error:
        raise InputError(" ".join([str(error), *warnings])) from None
    for entry, record in zip(results, results.records, strict=True):
        entry["warnings"] = record.warnings = [*entry.get("warnings", []), *warnings]
    return results


def _read(
    command: str, paths: Paths, options: CommandOptions, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    fixed, optional = options.other_columns()
    needed, alternatives = list[str](), None
    for name, key in declared(type(options)).items():
        if isinstance(key.option, Alternatives):
            alternatives = getattr(options, name)
        elif isinstance(key.option, Column) and (value := getattr(options, name)):
            needed += listed(value) if key.many else [value]
    needed += fixed
    if not needed and not alternatives:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    how = reading.where, reading.encoding, reading.columns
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
