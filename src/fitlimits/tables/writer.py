"""Write CSV that a spreadsheet opens as data."""

from pathlib import Path

import pandas as pd

from fitlimits.writing import whole_file


def write_csv(table: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    """Write the table, with an apostrophe before any text that a spreadsheet would run."""
    with whole_file(path) as draft:
        table.map(_inert).rename(columns=_inert).to_csv(
            draft, index=False, encoding=encoding, lineterminator="\r\n"
        )


def _inert(cell: object) -> object:
    if not isinstance(cell, str) or cell.removeprefix("-").replace(".", "", 1).isdecimal():
        return cell
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
