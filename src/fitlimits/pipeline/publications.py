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
    """Remove these rules' files, if this run replaces what they were made from but not them."""
    if workflow.touch:
        return
    jobs = list(workflow.dag.needrun_jobs(exclude_finished=False))
    replaced = {file for job in jobs for file in job.output}
    current = {file for job in workflow.dag.finished_jobs for file in job.output}
    outdated = [
        Path(file)
        for rule in rules
        for file in rule.output
        if file not in current and replaced.intersection(workflow.persistence.input(file) or ())
    ]
    visible = [file for file in outdated if file.exists() and not file.name.startswith(".")]
    for file in visible:
        file.unlink()
    if visible:
        names = ", ".join(file.name for file in visible[:6]) + (", …" if visible[6:] else "")
        print(f"Removed as outdated: {names}. Their targets make them again.", file=sys.stderr)
