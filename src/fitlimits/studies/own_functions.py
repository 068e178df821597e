"""A user's own link or kernel, which the config names as FILE.py:NAME."""

import hashlib
import os
import re
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import AfterValidator

from fitlimits.errors import InputError
from fitlimits.own_code import absolute, library_versions, parts, run_file
from fitlimits.settings import Check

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
    if not callable(found := run_file(absolute(file)).get(function)):
        raise InputError(f"{file} has no function called {function}.")
    return make(found, name)


def built_in_or_own(names: Collection[str], make: Maker[Any]) -> AfterValidator:
    """Return a check that a setting is one of these `names`, or a function that `make` accepts."""

    def check(name: str) -> str:
        if name not in names and not is_own(name):
            raise ValueError(f"It must be one of {', '.join(names)}, or your own as FILE.py:NAME")
        named(name, make)
        return name

    own = {"type": "string", "pattern": r"^.+\.py:[^:/]+$"}
    return Check(check, {"anyOf": [{"enum": list(names)}, own]})


def own_checksums(settings: Any) -> dict[str, str]:
    """Return the SHA-256 of the users' files in these settings, and of what they import or read."""
    return {str(part): _checksum(part) for file in _files(settings) for part in parts(file)}


def own_hashes(settings: Any) -> list[dict[str, str]]:
    """Return all that the users' functions in these settings depend on, for a rule's `params`."""
    return [_contents(file) | library_versions(file) for file in _files(settings)]


def public(settings: Any) -> Any:
    """Return the settings without any path of this machine: each FILE.py is at its `places`."""
    if isinstance(settings, dict):
        return {key: public(value) for key, value in settings.items()}
    if isinstance(settings, list):
        return [public(value) for value in settings]
    if not is_own(settings):
        return settings
    file, _, function = settings.rpartition(":")
    return f"{_home(absolute(file))}{Path(file).name}:{function}"


def places(settings: Any) -> dict[str, Path]:
    """Return the users' files and their parts, by their paths in an archive that can be rerun.

    A file in the working folder keeps its path there. Any other is in a folder named for the
    contents, with the parts that lie beside or below it. Modules that are in neither place are
    libraries, and are left out. Any other part there gets a path that starts with "../", since no
    archive can hold it where the code looks.
    """
    found: dict[str, Path] = {}
    for file in _files(settings):
        for part in parts(file):
            roots = {"": Path.cwd(), _home(file): file.parent}
            own = [
                home + part.relative_to(root).as_posix()
                for home, root in roots.items()
                if part.is_relative_to(root)
            ]
            if own or part.suffix != ".py":
                found |= dict.fromkeys(own or [f"../{part.name}"], part)
    return found


def _home(file: Path) -> str:
    """Return the folder of a user's file in an archive, with its closing slash."""
    if file.is_relative_to(Path.cwd()):
        return file.relative_to(Path.cwd()).as_posix().removesuffix(file.name)
    return f"own-{hashlib.sha256(repr(_contents(file)).encode()).hexdigest()[:8]}/"


def _contents(file: Path) -> dict[str, str]:
    return {os.path.relpath(part, file.parent): _checksum(part) for part in parts(file)}


def _files(settings: Any) -> list[Path]:
    """Return each file that is named as FILE.py:NAME anywhere in the settings."""

    def named_in(value: Any) -> Iterator[Path]:
        if is_own(value):
            yield absolute(value.rpartition(":")[0])
        elif isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from named_in(item)

    return sorted(set(named_in(settings)))


@cache
def _checksum(file: Path) -> str:
    """Hash a file once in a process, so that all of a run's records of it agree."""
    return hashlib.sha256(file.read_bytes()).hexdigest()
