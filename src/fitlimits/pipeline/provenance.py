"""The record of what produced a set of results."""

import hashlib
import platform
import re
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1  # of the results folder as a whole


def provenance(
    config: dict[str, Any], source_hash: str, results: Path, tables: list[Path]
) -> dict[str, Any]:
    """Return the resolved config, package versions, source hash and each table's SHA-256."""
    dependencies = [re.split(r"[^\w-]", line)[0] for line in requires("fitlimits") or []]
    versions = {name: version(name) for name in ("fitlimits", *dependencies)}
    return {
        "format_version": FORMAT_VERSION,
        "config": config,
        "versions": {"python": platform.python_version(), **versions},
        "platform": f"{platform.system()} {platform.machine()}",
        "source_hash": source_hash,
        "checksums": {str(table.relative_to(results)): _checksum(table) for table in tables},
    }


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
