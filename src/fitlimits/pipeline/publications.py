"""What Snakemake's records say of the files made for readers, which must never show old numbers."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def was_made(workflow: Any, rule: Any) -> bool:
    """Return whether a file of this rule is there, and is not just a user's with the same name.

    Either the rule's log or Snakemake's record shows that it ran, since the other may be deleted.
    """
    logged = Path(rule.log[0]).exists()
    present = (file for file in rule.output if Path(file).exists())
    return any(logged or workflow.persistence.metadata(file) for file in present)


def remove_outdated(workflow: Any, rules: Iterable[Any]) -> None:
    """Before the first job, remove these rules' files if the run replaces any of their inputs."""
    if workflow.touch:
        return
    replaced = {file for job in workflow.dag.needrun_jobs() for file in job.output}
    lost = []
    for file in (file for rule in rules for file in rule.output):
        path, inputs = Path(file), workflow.persistence.input(file) or ()
        if replaced.intersection(inputs) and path.exists() and not path.name.startswith("."):
            path.unlink()
            lost += [] if file in replaced else [path.name]
    if lost:
        names = ", ".join(lost[:6]) + (", …" if lost[6:] else "")
        print(f"Removed as outdated: {names}. Their targets make them again.", file=sys.stderr)
