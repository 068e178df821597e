"""Run a compiled function on many independent problems, WIDTH at a time."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

import numpy as np
from llvmlite import ir

from fitlimits.jit.arrays import PYTHON_FAILED, Pointer, Rows, Table, failures
from fitlimits.jit.lanes import WIDTH
from fitlimits.jit.tracing import ADDRESS, INTEGER, Index, compile_function, loop

# With this on, an access outside an array raises IndexError, where it would otherwise corrupt
# memory. The tests turn it on. It slows both compiling and running, and changes no result.
check_bounds = False


def run(
    body: Callable[..., None],
    options: tuple[Hashable, ...],
    problems: Sequence[np.ndarray],
    shared: Sequence[np.ndarray | int],
    *,
    results: int,
    work: int | np.ndarray = 0,
) -> np.ndarray:
    """Call ``body(*options, problem, result, work, *shared)`` for each batch of WIDTH problems.

    Args:
        body: The function to compile. `problem`, `result` and `work` reach it as `Rows`.
        options: Python values. `body` is compiled once for each combination of them.
        problems: Flat arrays with an entry for each problem: the rows of `problem`.
        shared: What all problems share. An array arrives as a `Table`, an integer as an `Index`.
        results: The number of rows that `body` writes to `result`.
        work: The number of rows of scratch that it needs, or a `new_scratch` to reuse.

    Returns:
        The results, as results × problems.
    """
    count = len(problems[0])
    batches = -(-count // WIDTH)
    inputs, outputs = (np.empty((rows, batches * WIDTH)) for rows in (len(problems), results))
    for row, values in zip(inputs, problems, strict=True):
        row[:count], row[count:] = values, values[-1:]
    scratch = work if isinstance(work, np.ndarray) else new_scratch(work)
    arguments = [
        argument if isinstance(argument, int) else np.ascontiguousarray(argument, dtype=float)
        for argument in (batches, inputs, outputs, scratch, *shared)
    ]
    integers = tuple(isinstance(argument, int) for argument in arguments)
    words: list[int] = []  # each integer, and the addresses of each array's start and end
    for each in arguments:
        start = each if isinstance(each, int) else each.ctypes.data
        words += [start] if isinstance(each, int) else [start, start + each.nbytes]
    outcome = _compile(body, options, integers, check_bounds)(*words)
    if outcome == PYTHON_FAILED:
        raise failures.pop()
    if outcome:
        names = ["", "problem", "result", "work", *(f"shared[{k}]" for k in range(len(shared)))]
        raise IndexError(f"compiled {body.__name__} reached outside `{names[outcome]}`")
    return outputs[:, :count]


def new_scratch(rows: int) -> np.ndarray:
    """Return so many rows of scratch for `run`. Reusing a large one saves allocating it anew."""
    room = np.empty((rows + 1) * WIDTH)
    return room[-room.ctypes.data // 8 % WIDTH :][: rows * WIDTH]  # aligned to whole vectors


@cache
def _compile(
    body: Callable[..., None],
    options: tuple[Hashable, ...],
    integers: tuple[bool, ...],
    checked: bool,
) -> Callable[..., int]:
    """Compile the loop over batches. `integers` says which of `run`'s arguments are no arrays."""

    def each_batch(*words: ir.Value) -> None:
        rest = iter(words)

        def pointer(number: int) -> Pointer:
            start, end = next(rest), next(rest)
            return Pointer(start, (start, end) if checked else None, number)

        count, inputs, outputs, work = Index(next(rest)), pointer(1), pointer(2), pointer(3)
        shared = [
            Index(next(rest)) if integers[number] else Table([pointer(number)])
            for number in range(4, len(integers))
        ]
        for batch in loop(0, count):
            problem, result = (Rows(first + batch * WIDTH, count) for first in (inputs, outputs))
            body(*options, problem, result, Rows(work), *shared)

    kinds = [kind for integer in integers for kind in ([INTEGER] if integer else [ADDRESS] * 2)]
    return compile_function(each_batch, kinds)
