"""Run an analysis on a file, reading only the columns that its options name."""

from inspect import signature
from pathlib import Path
from typing import Any

import fitlimits
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.columns import listed
from fitlimits.tables.reader import read_table

_COLUMN_LISTS = ("stimulus", "trial", "by", "predictions", "x")
_SINGLE_COLUMNS = ("response", "passes", "positives", "y")


def analyse_file(command: str, path: Path, **options: Any) -> Results:
    """Call the public function named `command` on the table in `path`."""
    analysis = getattr(fitlimits, command)
    defaults = {name: option.default for name, option in signature(analysis).parameters.items()}
    settings = defaults | options
    columns = [name for option in _COLUMN_LISTS for name in listed(settings.get(option))]
    columns += [settings[option] for option in _SINGLE_COLUMNS if settings.get(option)]
    if not columns:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    return analysis(read_table(path, columns), **options)
