"""A user's file is looked at only when asked for, so that a missing one blocks no other target."""

import os
from pathlib import Path
from typing import Any

from fitlimits.pipeline.run import Run, stop
from fitlimits.pipeline.sources import digest


def own_inputs(run: Run, entries: dict[str, Any], command: str, name: str) -> dict[str, Any]:
    """Return the settings file and the data file of one entry under own_data."""
    options = dict(entries[command][name])
    file = Path(os.path.expanduser(options.pop("file")))  # noqa: PTH111  pathlib's raises on ~typo
    if not file.is_file():
        stop(f"own_data.{command}.{name}.file: there is no file {file}.")
    # The file's hash notices a replacement that carries an older date.
    settings = run.settings(
        f"own_data.analysis.{command}.{name}", options=options, content=digest([file])
    )
    return {"settings": settings, "files": [file]}
