"""Hashes for a rule's `params`, through which Snakemake notices changes that it cannot see."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from fitlimits.pipeline.locations import PACKAGE, WORKFLOW

# Any script may import these without its rule saying so.
SHARED_MODULES = (
    "errors.py",
    "intervals.py",
    "own_code.py",
    "seeds.py",
    "settings.py",
    "writing.py",
    "pipeline/digests.py",
    "pipeline/locations.py",
    "pipeline/outputs.py",
    "pipeline/parts.py",
    "pipeline/run.py",
)
LIBRARIES = ("fitlimits", "llvmlite", "numpy", "pandas", "pyarrow", "scipy")


def digest(*paths: str) -> str:
    """Hash the files and folders of the package that a script imports, and the libraries' versions.

    Snakemake reruns a job when its script changes, but knows nothing of what the script imports.
    `paths` are relative to the package. tests/workflow/test_rules.py checks that they suffice.
    """
    libraries = (*LIBRARIES, "matplotlib") if "plotting.py" in paths else LIBRARIES
    contents = [_package_hash(path) for path in (*SHARED_MODULES, *paths)]
    return fingerprint([contents, [_version(name) for name in libraries]])


def content_hash(paths: Iterable[Path]) -> str:
    """Hash what these files and folders hold, wherever they lie and whatever their dates."""
    hashes = sorted(map(checksum, {file for path in paths for file in files_in(path)}))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def files_in(path: Path) -> Iterator[Path]:
    """Yield a file, or those in a folder of the source, without hidden and generated ones."""
    if not path.is_dir():
        yield path
        return
    for child in path.iterdir():
        if child.name not in ("__pycache__", "node_modules", "_workflow") and child.name[0] != ".":
            yield from files_in(child)


def checksum(file: Path) -> str:
    """Return the SHA-256 of a file, as `sha256sum` prints it."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def source_files() -> list[Path]:
    """Return the files of the package, the rules and the scripts."""
    workflow = [WORKFLOW / name for name in ("Snakefile", "workflow", "scripts")]
    return [file for path in (PACKAGE, *workflow) for file in files_in(path)]


@cache
def source_hash() -> str:
    """Hash the package, the rules and the scripts."""
    return content_hash(source_files())


def library_versions() -> dict[str, str]:
    """Return the installed version of each library on which numbers or figures depend."""
    return {name: _version(name) for name in (*LIBRARIES, "matplotlib")}


def fingerprint(value: object) -> str:
    """Return a short hash of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


@cache
def _package_hash(path: str) -> str:
    return content_hash([PACKAGE / path])


_version = cache(version)
