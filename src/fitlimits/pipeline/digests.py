"""Hashes for a rule's `params`, through which Snakemake notices changes that it cannot see."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from fitlimits.pipeline.locations import PACKAGE, WORKFLOW

# Any script may import these without its rule saying so.
SHARED_MODULES = (
    "errors.py",
    "intervals.py",
    "seeds.py",
    "writing.py",
    "pipeline/outputs.py",
    "pipeline/parts.py",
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
    files = {file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])}
    ignored = {"__pycache__", "node_modules"}
    hashes = sorted(
        checksum(file) for file in files if not file.is_dir() and not ignored & set(file.parts)
    )
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def checksum(file: Path) -> str:
    """Return the SHA-256 of a file, as `sha256sum` prints it."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


@cache
def source_hash() -> str:
    """Hash the package, the rules and the scripts."""
    package = [path for path in PACKAGE.iterdir() if path != WORKFLOW]
    workflow = [WORKFLOW / name for name in ("Snakefile", "workflow", "scripts")]
    return content_hash([*package, *workflow])


def fingerprint(value: object) -> str:
    """Return a short hash of plain data, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


@cache
def _package_hash(path: str) -> str:
    return content_hash([PACKAGE / path])


_version = cache(version)
