"""A user's file is looked at only when asked for, so that a missing one blocks no other target."""

from typing import Any

from fitlimits.errors import InputError, stop
from fitlimits.pipeline.run import Run
from fitlimits.pipeline.sources import digest
from fitlimits.tables.paths import find_files


def own_inputs(run: Run, entries: dict[str, Any], command: str, name: str) -> dict[str, Any]:
    """Return the settings file and the data files of one entry under own_data."""
    options = dict(entries[command][name])
    try:
        files = find_files(options.pop("file"))
        if odd := [str(file) for file in files if set(str(file)) & set("{}")]:
            raise InputError(f"Snakemake cannot take the braces in {odd[0]!r}. Rename it.")
        # Hashes notice a file that is removed, renamed, or replaced by one with an older date.
        content = [[str(file), digest([file])] for file in files]
    except (InputError, OSError) as error:
        stop(f"own_data.{command}.{name}.file: {error}")
    settings = run.settings(f"own_data.analysis.{command}.{name}", options=options, content=content)
    return {"settings": settings, "files": files}
