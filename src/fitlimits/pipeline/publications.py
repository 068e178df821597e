"""What Snakemake's records say of the files made for readers, which must never show old numbers."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from snakemake.io import IOFile


def was_made(workflow: Any, rule: Any) -> bool:
    """Return whether a file of this rule is there, and is not just a user's with the same name.

    Either the rule's log or Snakemake's record shows that it ran, since the other may be deleted.
    """
    logged = Path(rule.log[0]).exists()
    present = (file for file in rule.output if Path(file).exists())
    return any(logged or workflow.persistence.metadata(file) for file in present)


def remove_outdated(workflow: Any, rules: Iterable[Any], scenarios: Path) -> None:
    """Before the first job, remove these rules' files if the run replaces any of their inputs.

    The folder `scenarios` may also hold the files of a scenario that has left the config. They go
    in the same way, if they are still as a job wrote them.
    """
    if workflow.touch:
        return
    replaced = {file for job in workflow.dag.needrun_jobs() for file in job.output}
    current = [file for rule in rules for file in rule.output]
    former = [str(path) for path in scenarios.glob("*") if _as_written(workflow, path)]
    lost = []
    for file in dict.fromkeys([*current, *former]):
        path, inputs = Path(file), workflow.persistence.input(IOFile(file)) or ()
        if replaced.intersection(inputs) and path.exists() and not path.name.startswith("."):
            path.unlink()
            lost += [] if file in replaced else [file]
    if lost:
        names = ", ".join(Path(file).name for file in lost[:6]) + (", …" if lost[6:] else "")
        remedy = " Their targets make them again." if lost[0] in current else ""
        print(f"Removed as outdated: {names}.{remedy}", file=sys.stderr)


def _as_written(workflow: Any, path: Path) -> bool:
    """Return whether a job wrote this file, and nobody has edited or replaced it since."""
    record = path.is_file() and workflow.persistence.metadata(IOFile(str(path)))
    return bool(record and record.endtime and path.stat().st_mtime <= record.endtime)
