"""Analyse each group of a table, so that one unusable group does not cost the others."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import TypeVar

import pandas as pd
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn
from threadpoolctl import ThreadpoolController

from fitlimits.analyses.results import GroupResult, group_name
from fitlimits.errors import InputError
from fitlimits.tables.cells import complaint, identifiers

MAX_GROUPS = 10_000

T = TypeVar("T")
R = TypeVar("R", bound=GroupResult)


class Faults:
    """Wrong cells that make their own group unusable, and no other. `keys` name the groups."""

    def __init__(self, keys: pd.DataFrame) -> None:
        self._keys = keys
        self._first: dict[tuple[str, ...], str] = {}

    def add(self, column: pd.Series, wrong: pd.Series, problem: str) -> None:
        """Note the first of the `wrong` cells in each group."""
        if wrong.any():
            for values, cells in split(
                column[wrong].to_frame(), self._keys.loc[wrong.index[wrong]]
            ):
                self._first.setdefault(tuple(values.values()), complaint(cells.iloc[:, 0], problem))

    def check(self, group: dict[str, str]) -> None:
        """Raise InputError if the group has a wrong cell."""
        if message := self._first.get(tuple(group.values())):
            raise InputError(message)


def with_progress(items: Sequence[T], shown: bool) -> Iterator[T]:
    """Show a bar and the time so far on standard error, if that is a terminal."""
    console = Console(stderr=True)
    columns = SpinnerColumn(), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    hidden = not (shown and console.is_terminal)
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        yield from progress.track(items)


def split(rows: pd.DataFrame, keys: pd.DataFrame) -> list[tuple[dict[str, str], pd.DataFrame]]:
    """Return each group's values and rows, in order of appearance. `keys` shares the index."""
    if keys.columns.empty:
        return [({}, rows)]
    grouped = rows.groupby([identifiers(keys[name]) for name in keys], sort=False)
    if grouped.ngroups > MAX_GROUPS:
        raise InputError(f"--by gives {grouped.ngroups:,} groups; the limit is {MAX_GROUPS:,}.")
    return [(dict(zip(keys, values, strict=True)), group) for values, group in grouped]


def analyse_groups(
    groups: list[tuple[dict[str, str], pd.DataFrame]],
    analyse: Callable[[pd.DataFrame, R], None],
    result: type[R],
    progress: bool,
) -> list[R]:
    """Let `analyse` fill in a record of the type `result` for each group.

    Where it raises InputError the rest stays None, and the cause becomes a warning. If no group is
    usable, that is an error.
    """
    records = []
    spellings = Counter(str(values).casefold() for values, _ in groups)
    with one_thread():
        for values, rows in with_progress(groups, progress):
            record = result(values)
            if spellings[str(values).casefold()] > 1:
                record.warnings.append("Groups that differ only in letter case are kept apart.")
            try:
                analyse(rows, record)
            except InputError as error:
                refuse(record, error)
            records.append(record)
    require_usable(records)
    return records


def one_thread() -> AbstractContextManager[object]:
    """Keep BLAS to one thread in a `with` block, since threads slow small matrices down."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(1)
def _thread_pools(modules: int) -> ThreadpoolController:
    """Find the loaded BLAS libraries, which is slow, again only once more `modules` are loaded."""
    return ThreadpoolController()


def refuse(record: GroupResult, error: InputError) -> None:
    """Mark a group as unusable, with the cause as its first warning."""
    record.status = "unusable"
    record.warnings.insert(0, str(error))


def require_usable(records: Sequence[GroupResult]) -> None:
    """Raise InputError, with the first group's cause, if no group is usable."""
    if all(record.status == "unusable" for record in records):
        first = records[0]
        where = f"No group is usable. For {group_name(first.group)!r}: " if first.group else ""
        raise InputError(where + " ".join(first.warnings))
