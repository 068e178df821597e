"""A user's own link or kernel, which the config names as FILE.py:NAME."""

import re
import runpy
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from fitlimits.errors import InputError

_FORM = re.compile(r"(.+\.py):(\w+)")


def is_own(name: str) -> bool:
    """Return whether a name has the form FILE.py:NAME."""
    return bool(_FORM.fullmatch(name))


def load(name: str) -> Callable[..., Any]:
    """Return the function of this name. Its file is relative to the working directory."""
    file, _, function = name.rpartition(":")
    defined = _run(Path(file).absolute())
    if not callable(defined.get(function)):
        raise InputError(f"{file} has no function called {function}.")
    return defined[function]


def own_files(settings: Any) -> Iterator[Path]:
    """Yield the file of each own function that is named anywhere in these settings."""
    if isinstance(settings, dict | list):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from own_files(value)
    elif isinstance(settings, str) and is_own(settings):
        yield Path(settings.rpartition(":")[0])


def anchored(settings: Any) -> Any:
    """Return the settings with each own function's file as an absolute path."""
    if isinstance(settings, dict):
        return {key: anchored(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [anchored(value) for value in settings]
    return (
        str(Path(settings).absolute())
        if isinstance(settings, str) and is_own(settings)
        else settings
    )


@cache
def _run(file: Path) -> dict[str, Any]:
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    try:
        return runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        raise InputError(f"{file.name} cannot be run: {type(error).__name__}: {error}") from None
