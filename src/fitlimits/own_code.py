"""Run a user's Python file, and find the other files that it imports or reads.

Python raises an audit event for each file that it opens. An event counts for a user's file if its
code is on the stack, unless a library is just being imported and reads files of its own. Compiled
code, such as a reader of Parquet or HDF5, raises none, so a file that the code names counts too.
"""

import ast
import os
import runpy
import site
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from fitlimits.errors import InputError

_FOLDERS: tuple[str | Path, ...] = (
    *site.getsitepackages(),
    *(site.getusersitepackages(), Path(os.__file__).parent, Path(__file__).parent),
    *("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"),
)
_LIBRARIES = tuple(f"{Path(folder)}{os.sep}" for folder in _FOLDERS)
_parts: dict[Path, set[Path]] = {}  # for each file that was run: itself, and what it has read
_written: set[Path] = set()


@cache
def run_file(file: Path) -> dict[str, Any]:
    """Return what the file at this absolute path defines. It may import modules beside it."""
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    if not _parts:
        sys.addaudithook(_note)
    # Another user's file may have a helper of the same name, or the same helper.
    known = {str(part) for parts in _parts.values() for part in parts}
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in known:
            del sys.modules[name]
    _parts[file], writes_bytecode = {file}, sys.dont_write_bytecode
    sys.path.insert(0, str(file.parent))
    sys.dont_write_bytecode = True  # it would hide a quick edit of the same length
    try:
        return runpy.run_path(str(file))
    except (Exception, SystemExit) as error:
        raise InputError(f"{file.name} cannot be run: {type(error).__name__}: {error}") from None
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(str(file.parent))
        sys.path.append(str(file.parent))  # for an import inside a function, and last of all


def parts(file: Path) -> list[Path]:
    """Return a user's file, what it has so far imported or read, and the files that it names."""
    values = list(run_file(file).values())
    values += [node.value for node in _nodes(file) if isinstance(node, ast.Constant)]
    names = [value for value in values if isinstance(value, str | Path) and "\0" not in str(value)]
    named = {absolute(folder / name) for name in names for folder in (Path.cwd(), file.parent)}
    named = {path for path in named - _written if not _is_library(path)}
    return sorted(filter(os.path.isfile, _parts[file] | named))


def absolute(path: str | Path) -> Path:
    """Return the path from the root, without following links."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def all_parts() -> list[Path]:
    """Return the `parts` of every user's file that this process has run."""
    return sorted({part for file in list(_parts) for part in parts(file)})


def library_versions(file: Path) -> dict[str, str]:
    """Return the version of each library that a user's file or its helpers import by name."""
    names = []
    for node in _nodes(file):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.append(node.module)
    modules = sorted({name.partition(".")[0] for name in names})
    versions = {name: getattr(sys.modules.get(name), "__version__", "") for name in modules}
    return {name: str(version) for name, version in versions.items() if version}


def _nodes(file: Path) -> Iterator[ast.AST]:
    """Yield the syntax of a user's file, and of the modules of theirs that it has imported."""
    run_file(file)
    for part in sorted(_parts[file]):
        if part.suffix == ".py" and part.is_file():
            yield from _parsed(part)


@cache
def _parsed(module: Path) -> list[ast.AST]:
    return list(ast.walk(ast.parse(module.read_bytes())))


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    """Add a file that is being opened to the parts of each user's file whose code is running."""
    if event != "open" or isinstance(arguments[0], int):
        return
    name, _, flags = arguments
    path = absolute(os.fsdecode(name))
    if path.parent.name == "__pycache__" and path.suffix == ".pyc":
        path = Path(source_from_cache(path.with_name(".".join(path.name.split(".")[:2]) + ".pyc")))
    if _is_library(path):
        return
    frame: Any = sys._getframe(1)
    while frame:
        code = Path(frame.f_code.co_filename)
        if owners := [parts for parts in _parts.values() if code in parts]:
            writes = flags & (os.O_WRONLY | os.O_TRUNC | os.O_APPEND)
            for noted in [_written] if writes else owners:
                noted.add(path)
            return
        if frame.f_code.co_name == "<module>" and _is_library(code):
            return
        frame = frame.f_back


def _is_library(path: Path) -> bool:
    return str(path).startswith(_LIBRARIES)  # at every `open`, where is_relative_to is too slow
