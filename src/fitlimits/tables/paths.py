"""Find the files that a user names, by path or by a pattern such as sessions/*.csv."""

import glob
import os
from collections.abc import Callable, Iterable
from pathlib import Path

from fitlimits.errors import InputError

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def find_files(paths: Paths, skip: Callable[[Path], bool] = lambda _: False) -> list[Path]:
    """Return the files in the order given, and those of a pattern in the order of their names.

    A pattern passes over each file for which `skip` is true.
    """
    names = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not names:
        raise InputError("No file is given.")
    files: dict[Path, Path] = {}
    for file in (file for name in names for file in _matches(os.fspath(name), skip)):
        if files.setdefault(file.resolve(), file) is not file:
            raise InputError(f"{file} is given twice, so its rows would pass for repeats.")
    return list(files.values())


def _matches(name: str, skip: Callable[[Path], bool]) -> list[Path]:
    path = Path(os.path.expanduser(name))  # noqa: PTH111  pathlib's raises on ~typo
    if path.is_file():  # even if its name looks like a pattern, as "run[1].csv" does
        return [path]
    found = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207  takes any root
    if files := [file for file in found if file.is_file() and not skip(file)]:
        return files
    hint = f" For the files in that folder, give {path / '*.csv'}." if path.is_dir() else ""
    raise InputError(f"There is no file {name!r}.{hint}")
