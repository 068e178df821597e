"""A user's file is looked at only when asked for, so that a missing one blocks no other target."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from fitlimits.errors import InputError, stop
from fitlimits.tables.paths import find_files


def own_files(
    own_data: dict[str, Any], is_result: Callable[[Path], bool], key: str, command: str, name: str
) -> list[Path]:
    """Return the files that a `key` of an entry under own_data names, or stop with the reason."""
    if not (paths := own_data[command][name].get(key)):
        return []
    try:
        files = find_files(paths, skip=is_result)
        for file in files:
            file.open("rb").close()
            if set(str(file)) & set("{}"):
                raise InputError(f"Snakemake cannot take the braces in {str(file)!r}. Rename it.")
    except (InputError, OSError) as error:
        stop(f"own_data.{command}.{name}.{key}: {error}")
    return files
