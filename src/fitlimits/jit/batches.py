"""Run a compiled function on many problems, WIDTH at a time, and let it reach NumPy's arrays.

Compiled code checks no bounds, so its callers do.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from llvmlite import ir

from fitlimits.jit.lanes import VECTOR, WIDTH, Lanes, Number, fill, join, whole
from fitlimits.jit.tracing import ADDRESS, INTEGER, Index, compile_function, loop, writer


@dataclass(frozen=True)
class Rows:
    """An array of vectors, `stride` vectors apart. `rows + k` is the part from entry k on."""

    address: ir.Value
    stride: Index | int = 1

    def __add__(self, index: Index | int) -> "Rows":
        offset = Index.of(index) * self.stride * WIDTH
        return Rows(writer.get().gep(self.address, [offset.code]), self.stride)

    def __getitem__(self, index: Index | int) -> Lanes:
        return Lanes(writer.get().load(self._vector(index), align=8))

    def __setitem__(self, index: Index | int, value: Number) -> None:
        writer.get().store(fill(value).code, self._vector(index), align=8)

    def _vector(self, index: Index | int) -> ir.Value:
        return writer.get().bitcast((self + index).address, VECTOR.as_pointer())


@dataclass(frozen=True)
class Table:
    """A flat array of floats, with an address for each lane or one for all of them."""

    addresses: Sequence[ir.Value]

    def starting_at(self, offsets: Lanes) -> "Table":
        """Return the table that each lane sees from its own offset."""
        write, (address,) = writer.get(), self.addresses
        return Table([write.gep(address, [offset]) for offset in Lanes(whole(offsets)).each()])

    def __getitem__(self, index: Index) -> Lanes:
        write = writer.get()
        numbers = [write.load(write.gep(address, [index.code])) for address in self.addresses]
        return join(numbers * (WIDTH // len(numbers)))


def run(
    body: Callable[..., None],
    options: tuple[Hashable, ...],
    problems: Sequence[np.ndarray],
    shared: Sequence[np.ndarray | int],
    *,
    results: int,
    work: int | np.ndarray = 0,
) -> np.ndarray:
    """Call ``body(*options, problem, result, work, *shared)``; return results × problems.

    `body` is compiled once for each value of `options`. `problems` holds arrays with an entry for
    each problem, and `body` reads them from the Rows `problem`. It fills `results` Rows, and has
    `work` more as scratch, or a `new_scratch` to reuse. It sees each shared array as a Table, and
    each integer as an Index.
    """
    count = len(problems[0])
    batches = -(-count // WIDTH)
    inputs, outputs = (
        np.empty((len(problems), batches * WIDTH)),
        np.empty((results, batches * WIDTH)),
    )
    for row, values in zip(inputs, problems, strict=True):
        row[:count], row[count:] = values, values[-1:]
    scratch = work if isinstance(work, np.ndarray) else new_scratch(work)
    scratch = scratch[-scratch.ctypes.data // 8 % WIDTH :]  # no vector straddles two cache lines
    arguments = [
        argument if isinstance(argument, int) else np.ascontiguousarray(argument, dtype=float)
        for argument in (batches, inputs, outputs, scratch, *shared)
    ]
    compiled = _compile(body, options, tuple(isinstance(argument, int) for argument in shared))
    compiled(*(each if isinstance(each, int) else each.ctypes.data for each in arguments))
    return outputs[:, :count]


def new_scratch(rows: int) -> np.ndarray:
    """Return room for `run` to work in. Reusing a large one spares the system from clearing it."""
    return np.empty((rows + 1) * WIDTH)


@cache
def _compile(
    body: Callable[..., None], options: tuple[Hashable, ...], integers: tuple[bool, ...]
) -> Callable[..., None]:
    def each_batch(count: ir.Value, *arguments: ir.Value) -> None:
        inputs, outputs, work, *rest = arguments
        shared = [Index(code) if code.type == INTEGER else Table([code]) for code in rest]
        for batch in loop(0, Index(count)):
            problem, result = (
                Rows((Rows(address) + batch).address, Index(count)) for address in (inputs, outputs)
            )
            body(*options, problem, result, Rows(work), *shared)

    kinds = [INTEGER if integer else ADDRESS for integer in integers]
    return compile_function(each_batch, [INTEGER, ADDRESS, ADDRESS, ADDRESS, *kinds])
