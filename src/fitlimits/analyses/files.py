"""Run an analysis on a file, reading only the columns that its options name."""

from pathlib import Path
from typing import Any

import fitlimits
from fitlimits.analyses.options import Column, declared, options_of
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.columns import listed
from fitlimits.tables.reader import read_table


def analyse_file(command: str, path: Path, **given: Any) -> Results:
    """Call the public function named `command`, with the `given` options, on a file's table."""
    keys = declared(options_of(command))
    for name, value in given.items():  # a config may have a number for a name or a label
        if name in keys and keys[name].kind is str and value is not None:
            given[name] = list(map(str, value)) if isinstance(value, list | tuple) else str(value)
    options = options_of(command)(**given)
    columns: list[str] = []
    for name, key in keys.items():
        if isinstance(key.option, Column) and (value := getattr(options, name)):
            columns += listed(value) if key.many else [value]
    needed, optional = options.other_columns()
    if not columns + needed:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    return getattr(fitlimits, command)(read_table(path, columns + needed, optional), **given)
