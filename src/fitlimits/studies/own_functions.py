"""A user's own link or kernel, which the config names as FILE.py:NAME."""

import hashlib
import re
import runpy
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import AfterValidator

from fitlimits.errors import InputError

T = TypeVar("T")
Maker = Callable[[Callable[..., Any], str], T]  # such as `kernel_from`

_FORM = re.compile(r"(.+\.py):(\w+)")


def is_own(name: object) -> bool:
    """Return whether a setting has the form FILE.py:NAME."""
    return isinstance(name, str) and bool(_FORM.fullmatch(name))


@cache
def named(name: str, make: Maker[T]) -> str | T:
    """Return a built-in's name as it is, and otherwise what `make` makes of the user's function.

    The file is relative to the working directory. Raises InputError if it cannot be used.
    """
    if not is_own(name):
        return name
    file, _, function = name.rpartition(":")
    if not Path(file).is_file():
        raise InputError(f"There is no file {Path(file).absolute()}.")
    try:
        defined = runpy.run_path(file)
    except (Exception, SystemExit) as error:
        raise InputError(f"{file} cannot be run: {type(error).__name__}: {error}") from None
    if not callable(defined.get(function)):
        raise InputError(f"{file} has no function called {function}.")
    return make(defined[function], name)


def built_in_or_own(names: Collection[str], make: Maker[Any]) -> AfterValidator:
    """Return a check that a setting is one of these `names`, or a function that `make` accepts."""

    def check(name: str) -> str:
        if name not in names and not is_own(name):
            raise ValueError(f"It must be one of {', '.join(names)}, or your own as FILE.py:NAME")
        named(name, make)
        return name

    return AfterValidator(check)


def own_hashes(settings: Any) -> dict[str, str]:
    """Return the SHA-256 of each file that is named as FILE.py:NAME anywhere in the settings."""
    if isinstance(settings, dict | list):
        values = settings.values() if isinstance(settings, dict) else settings
        return {file: digest for value in values for file, digest in own_hashes(value).items()}
    files = [settings.rpartition(":")[0]] if is_own(settings) else []
    return {file: hashlib.sha256(Path(file).read_bytes()).hexdigest() for file in files}


def relocated(settings: Any, place: Callable[[Path], Path]) -> Any:
    """Return a copy of the settings in which each FILE.py:NAME has the file `place(FILE)`."""
    if isinstance(settings, dict):
        return {key: relocated(value, place) for key, value in settings.items()}
    if isinstance(settings, list):
        return [relocated(value, place) for value in settings]
    if not is_own(settings):
        return settings
    file, _, function = settings.rpartition(":")
    return f"{place(Path(file))}:{function}"
