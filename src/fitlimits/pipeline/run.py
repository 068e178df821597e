"""The Snakefile's side of a run: keeping results fresh, and one run at a time in a folder.

Snakemake forgets a rule's parameters when .snakemake/ is deleted and never sees imported code. So
each rule takes `settings/RULE.json` as input, and the `settings` rule replaces that file when its
content would change. Planning alone, as in a dry run, leaves the results untouched.
"""

import fcntl
import hashlib
import json
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient

from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.pipeline.sources import code_hash, digest, project_hash

# A job whose settings are in X.json or X.ENTRY.json runs scripts/X.py. Snakemake's `script:` would
# fail where Python's path has a space.
RUN_SCRIPT = (
    'set -- {input:q}; "$FITLIMITS_PYTHON" "$FITLIMITS_SCRIPTS/$(basename "$1" | cut -d. -f1).py" '
    '--input "$@" --output {output:q} 2> {log:q}'
)

_NUMERICAL_PACKAGES = ("numba", "numpy", "pandas", "pyarrow", "scipy")


def stop(message: str) -> NoReturn:
    """End the run before any job. Snakemake would add a traceback to an exception."""
    print(message, file=sys.stderr)
    sys.exit(2)


def spans(total: int, chunk_size: int) -> list[str]:
    """Name the chunks of replicates 0 to total − 1 by their first and last: 0-249, 250-499."""
    return [f"{i}-{min(i + chunk_size, total) - 1}" for i in range(0, total, chunk_size)]


class Run:
    """The settings that each rule wants for one results folder."""

    def __init__(self, results: Path) -> None:
        self._results = results
        self._wanted: dict[str, dict[str, Any]] = {}
        self._versions = {name: version(name) for name in _NUMERICAL_PACKAGES}
        os.environ["FITLIMITS_PYTHON"] = sys.executable
        os.environ["FITLIMITS_SCRIPTS"] = str(WORKFLOW / "scripts")

    def settings(self, rule: str, /, **settings: Any) -> Path:
        """Declare all that a rule's script is told, and return the file that will hold it.

        A value may be a function, which is called when the run is planned.
        """
        self._wanted[rule] = settings
        return self._file(rule)

    def request(self, rule: str) -> str:
        """Return a file of what the rule wants now, which looks new only if that has changed."""
        content = {
            "settings": self._wanted[rule],
            "code": code_hash(WORKFLOW / "scripts" / f"{rule.partition('.')[0]}.py"),
            "versions": self._versions,
        }
        wanted = json.dumps(content, indent=2, default=lambda later: later()).encode()
        request = Path(".snakemake/requests", hashlib.sha256(wanted).hexdigest())
        request.parent.mkdir(parents=True, exist_ok=True)
        draft = request.with_suffix(f".{os.getpid()}")
        draft.write_bytes(wanted)
        draft.replace(request)
        current = self._file(rule)
        unchanged = current.exists() and current.read_bytes() == wanted
        return ancient(str(request)) if unchanged else str(request)

    @staticmethod
    def source_hash(*names: str) -> str:
        """Hash the named files and folders of the workflow, or with no names the whole project."""
        return digest(WORKFLOW / name for name in names) if names else project_hash()

    def start(self) -> None:
        """Claim the results folder until this process ends, however it ends."""
        self._results.mkdir(parents=True, exist_ok=True)
        lock = os.open(self._results / ".lock", os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WorkflowError(
                f"Another run is writing to {self._results}. Wait, or choose another results_dir."
            ) from None
        # Jobs that outlived a killed run lose their drafts, and so cannot publish old results.
        shutil.rmtree(self._results / ".drafts", ignore_errors=True)

    def _file(self, rule: str) -> Path:
        return self._results / "settings" / f"{rule}.json"
