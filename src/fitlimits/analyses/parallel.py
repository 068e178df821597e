"""Share slow, independent groups among processes. The results do not depend on how many."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from fitlimits.analyses.groups import with_progress

MAX_PROCESSES = 8  # each takes about 200 MB
GROUPS_EACH = 3  # fewer would not repay starting a process

T = TypeVar("T")


def on_all_cores(
    work: Callable[..., T], groups: Sequence[tuple[Any, ...]], progress: bool
) -> list[T]:
    """Return `work(*arguments)` for each group's arguments, in order."""
    processes = max(1, min(cpu_count(), MAX_PROCESSES, len(groups) // GROUPS_EACH))
    calls = (delayed(_on_one_thread)(work, arguments) for arguments in groups)
    results = Parallel(processes, return_as="generator")(calls)
    return [result for _, result in zip(with_progress(groups, progress), results, strict=True)]


def _on_one_thread(work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    with threadpool_limits(1):
        return work(*arguments)
