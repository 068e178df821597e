"""Share slow, independent work among processes and threads. No result depends on how many."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

from fitlimits.analyses.groups import one_thread, with_progress

MAX_PROCESSES = 8  # each takes about 200 MB
MAX_THREADS = 4  # each takes up to 150 MB

T = TypeVar("T")


def on_all_cores(
    work: Callable[..., T], groups: Sequence[tuple[Any, ...]], max_workers: int, progress: bool
) -> list[T]:
    """Return `work(*arguments)` for each group's arguments, in order.

    More processes than `max_workers` would cost more to start, seconds each, than they save.
    """
    calls = (delayed(_on_one_thread)(work, arguments) for arguments in groups)
    results = Parallel(_processes(min(max_workers, len(groups))), return_as="generator")(calls)
    return [result for _, result in zip(with_progress(groups, progress), results, strict=True)]


def on_spare_cores(max_workers: int) -> Callable[..., list[Any]]:
    """Return a `map` for compiled work within a group, on the cores that the processes leave.

    `max_workers` is the one given to `on_all_cores`.
    """
    return partial(_in_threads, min(cpu_count() // _processes(max_workers), MAX_THREADS))


def _processes(max_workers: int) -> int:
    return max(1, min(cpu_count(), MAX_PROCESSES, max_workers))


def _in_threads(threads: int, work: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    return list(Parallel(threads, backend="threading")(map(delayed(work), items)))


def _on_one_thread(work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    with one_thread():
        return work(*arguments)
