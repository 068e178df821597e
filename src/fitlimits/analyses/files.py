"""Run an analysis on a file, reading only the columns that its options name."""

from inspect import signature
from pathlib import Path
from typing import Any

import fitlimits
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.tables.columns import listed
from fitlimits.tables.reader import read_table

# The options that name columns; then the columns that a command reads, and reads if they are there.
_COLUMN_LISTS = ("stimulus", "trial", "by", "predictions", "x")
_SINGLE_COLUMNS = ("response", "passes", "positives", "y")
_FIXED = {"kernel": "participant,given", "ranks": "participant,task,curve,rank"}
_OPTIONAL = {"kernel": "task,response_time", "ranks": "log_factor,log_likelihood"}


def analyse_file(command: str, path: Path, **options: Any) -> Results:
    """Call the public function named `command` on the table in `path`."""
    analysis = getattr(fitlimits, command)
    defaults = {name: option.default for name, option in signature(analysis).parameters.items()}
    settings = defaults | options
    columns = [name for option in _COLUMN_LISTS for name in listed(settings.get(option))]
    columns += [settings[option] for option in _SINGLE_COLUMNS if settings.get(option)]
    columns += listed(_FIXED.get(command))
    if not columns:
        raise InputError(f"Name the columns to use; see `fitlimits {command} --help`.")
    return analysis(read_table(path, columns, _OPTIONAL.get(command)), **options)
