"""The Snakefile's side of a run: keeping results fresh, and one run at a time in a folder.

Snakemake forgets a rule's parameters when .snakemake/ is deleted, and never sees imported code. So
each rule takes `settings/SCRIPT.STEP.json` as input, and the rule `settings` replaces that file
when its content would change. Planning alone, as in a dry run, leaves the results untouched.
"""

import fcntl
import json
import os
import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from snakemake.exceptions import WorkflowError
from snakemake.io import ancient

from fitlimits.errors import stop
from fitlimits.pipeline.sources import fingerprint, step_hash
from fitlimits.writing import whole_file

MAX_JOBS = 20_000  # Snakemake takes about half a minute to plan this many

_NUMERICAL_PACKAGES = ("llvmlite", "numpy", "pandas", "pyarrow", "scipy")


def chunks(pattern: object, total: int, chunk_size: int, key: str) -> list[str]:
    """Fill {first} and {last} for each chunk of replicates. `key` is the setting to blame."""
    if total > MAX_JOBS * chunk_size:
        stop(f"{key} gives over {MAX_JOBS:,} jobs. Raise it.")
    return [
        str(pattern).format(first=first, last=min(first + chunk_size, total) - 1)
        for first in range(0, total, chunk_size)
    ]


def arguments(wildcards: Any, input: Any, output: Any) -> str:
    """Describe a job's named files and wildcards as words for `job.main`."""
    return shlex.join(
        f"{kind}:{name}={value}"
        for kind, named in (("wildcard", wildcards), ("input", input), ("output", output))
        for name, values in named.items()
        for value in (values if isinstance(values, list) else [values])
    )


class Run:
    """The settings that each step wants for one results folder."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self._wanted: dict[str, dict[str, Any]] = {}
        self._versions = {name: version(name) for name in _NUMERICAL_PACKAGES}
        os.environ["FITLIMITS_PYTHON"] = sys.executable

    def settings(self, name: str, /, **settings: Any) -> Path:
        """Declare all that a step is told, and return the file that will hold it.

        `name` is SCRIPT.STEP, with more parts if the step has several sets of settings. A value
        may be a function, which is called when the run is planned.
        """
        self._wanted[name] = settings
        return self.file(name)

    def wanted(self, name: str) -> dict[str, Any]:
        """Return the settings that were declared under this name."""
        return self._wanted[name]

    def file(self, name: str) -> Path:
        """Return where the settings of this name are kept."""
        return self.results / "settings" / f"{name}.json"

    def request(self, name: str) -> str:
        """Return a file of what the step wants now, which looks new only if that has changed."""
        script, step, *_ = name.split(".")
        stamp = fingerprint([step_hash(script, step), self._versions])
        content = {"settings": self._wanted[name], "stamp": stamp}
        wanted = json.dumps(content, indent=2, default=lambda later: later())
        request = Path(".snakemake/requests", fingerprint([name, wanted]))
        current = self.file(name)
        unchanged = current.exists() and current.read_text() == wanted
        if not (unchanged and request.exists()):
            request.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(request) as draft:
                draft.write_text(wanted)
        return ancient(str(request)) if unchanged else str(request)

    def log(self, wildcards: Any, output: Any) -> str:
        """Return a job's log file, which is named after its first output."""
        return f"{self.results / 'logs' / Path(output[0]).relative_to(self.results)}.log"

    def start(self) -> None:
        """Claim the results folder until this process ends, however it ends."""
        self.results.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.results / ".lock", os.O_CREAT | os.O_RDWR)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WorkflowError(
                f"Another run is writing to {self.results}. Wait, or choose another results_dir."
            ) from None
        # Jobs that outlived a killed run lose their drafts, and so cannot publish old results.
        shutil.rmtree(self.results / ".drafts", ignore_errors=True)
