"""Turn the database into tidy tables, with names and hidden values put back."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from fitlimits.collection.protocol import Step, steps
from fitlimits.collection.store import read_all

FORMAT_VERSION = 1
_WHO = ["participant", "experiment", "set", "finished"]
COLUMNS = {
    "drawings": [*_WHO, "task", "given", "x", "y", "hidden_y", "response_time"],
    "ranks": [
        *_WHO,
        "task",
        "curve",
        "rank",
        "shown_at",
        "log_factor",
        "lengthscale",
        "log_likelihood",
        "response_time",
    ],
    "closing": [*_WHO, "plausible", "why", "unclear", "response_time"],
    "participants": [*_WHO, "answers", "started", "completion_code", "stimuli_hash"],
}


def export_tables(database: Path) -> dict[str, pd.DataFrame]:
    """Return each table of COLUMNS. Participants who have not finished are included and marked."""
    stimuli, digest, people = read_all(database)
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in COLUMNS}
    for person, answers in people:
        plan = steps(stimuli[person.experiment], person.assignment)
        who = (
            person.name,
            person.experiment,
            person.assignment["set"] + 1,
            len(answers) == len(plan),
        )
        about = len(answers), person.started, person.completion_code
        rows["participants"].append((*who, *about, digest))
        for step, (value, seconds) in zip(plan, answers, strict=False):
            for table, row in _rows(step, value, seconds):
                rows[table].append((*who, *row))
    return {
        name: pd.DataFrame(rows[name], columns=columns).assign(format_version=FORMAT_VERSION)
        for name, columns in COLUMNS.items()
    }


def is_ascii(table: pd.DataFrame) -> bool:
    """Return whether all that participants typed into an exported table is plain ASCII."""
    typed = table.filter(["participant", "why", "unclear"])
    return all(text.isascii() for column in typed for text in typed[column].unique())


def _rows(step: Step, value: Any, seconds: float) -> Iterator[tuple[str, tuple[Any, ...]]]:
    task, name = step.task, step.task["name"]
    if step.kind == "drawing":
        if step.index == 0:
            for x, y in zip(task["given_x"], task["given_y"], strict=True):
                yield "drawings", (name, True, x, y, None, None)
        x, hidden = task["x"][step.index], task["hidden_y"][step.index]
        yield "drawings", (name, False, x, value, hidden, seconds)
    elif step.kind == "ranking":
        for rank, position in enumerate(value, 1):
            curve = task["curves"][step.order[position]]
            facts = (curve[key] for key in ("log_factor", "lengthscale", "log_likelihood"))
            yield "ranks", (name, curve["name"], rank, position + 1, *facts, seconds)
    else:
        yield "closing", (value["plausible"], value["why"], value["unclear"], seconds)
