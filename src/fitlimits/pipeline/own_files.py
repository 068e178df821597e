"""A user's file is looked at only when asked for, so that a missing one blocks no other target."""

from pathlib import Path
from typing import Any

from fitlimits.pipeline.run import Run, stop
from fitlimits.pipeline.sources import digest


def own_inputs(run: Run, entries: dict[str, Any], command: str, name: str) -> list[Path]:
    """Return the settings file and the data file of one entry under own_data."""
    options = dict(entries[command][name])
    file = Path(options.pop("file")).expanduser()
    if not file.is_file():
        stop(f"own_data.{command}.{name}.file: there is no file {file}.")
    # The file's hash notices a replacement that carries an older date.
    settings = {"command": command, "options": options, "content": digest([file])}
    return [run.settings(f"own_analysis.{command}.{name}", **settings), file]
