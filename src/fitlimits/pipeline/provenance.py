"""The record of what produced a set of results."""

import json
import platform
import re
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from importlib.metadata import distribution, requires, version
from pathlib import Path
from typing import Any

from fitlimits.pipeline.digests import checksum, source_hash
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.studies.own_functions import places, public

FORMAT_VERSION = 1  # of the results folder as a whole


def software(settings: Any) -> dict[str, Any]:
    """Return the versions of Python and the packages, the platform, and which source this is.

    `own_files` has the SHA-256 of the files behind the users' functions in these `settings`.
    """
    dependencies = [re.split(r"[^\w-]", line)[0] for line in requires("fitlimits") or []]
    versions = {name: version(name) for name in ("fitlimits", *dependencies)}
    return {
        "versions": {"python": platform.python_version(), **versions},
        "platform": f"{platform.system()} {platform.machine()}",
        "source_hash": source_hash(),
        "git_commit": git_commit(),
        "own_files": {
            at: checksum(file) for at, file in places(settings).items() if at[:3] != "../"
        },
    }


def git_commit() -> str | None:
    """Return the commit of this clone, or that from which pip installed; else None.

    It ends in -dirty if tracked files have been edited since.
    """
    if (WORKFLOW / ".git").exists():
        describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        with suppress(OSError, subprocess.CalledProcessError):
            quiet = subprocess.DEVNULL
            return subprocess.check_output(describe, cwd=WORKFLOW, text=True, stderr=quiet).strip()
    origin = json.loads(distribution("fitlimits").read_text("direct_url.json") or "{}")
    return origin.get("vcs_info", {}).get("commit_id")


def shareable(config: dict[str, Any]) -> dict[str, Any]:
    """Return the config as the report, the provenance and the bundle give it to others.

    That is without users' data, the paths of this machine, or what a participant is paid for
    showing.
    """
    return public(config | {"own_data": {command: {} for command in config["own_data"]}}) | {
        "results_dir": "results",
        "experiment": config["experiment"] | {"completion_code": "", "completion_link": ""},
    }


def provenance(
    config: dict[str, Any], software: dict[str, Any], results: Path, tables: Iterable[Path]
) -> dict[str, Any]:
    """Return the content of provenance.json, with the SHA-256 of each of the `tables`."""
    return {
        "format_version": FORMAT_VERSION,
        "config": config,
        **software,
        "checksums": {str(table.relative_to(results)): checksum(table) for table in tables},
    }
