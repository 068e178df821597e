"""How compiled code reads and writes NumPy's arrays, and hands them back to Python.

Compiled code works on SIMD vectors of WIDTH floats. Each place in a vector is a *lane*, and belongs
to a problem of its own; see `lanes.py`.
"""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from llvmlite import binding, ir

from fitlimits.jit.lanes import VECTOR, WIDTH, Lanes, Number, fill, join, whole
from fitlimits.jit.tracing import FLOAT, INTEGER, Index, call, leave_unless, writer

PYTHON_FAILED = -1  # what a compiled function returns if `call_python` raised an exception
failures: list[BaseException] = []  # that exception, until `run` raises it
_callbacks: list[object] = []  # kept alive, since machine code holds their addresses


@dataclass(frozen=True)
class Pointer:
    """The address of a float in an array.

    Attributes:
        address: The LLVM pointer.
        limits: In the bounds-checked mode, the addresses of the array's start and end. Else None.
        number: The array's index among the compiled function's arguments. After an access outside
            `limits` the function returns it, so that `run` can name the array in its IndexError.
    """

    address: ir.Value
    limits: tuple[ir.Value, ir.Value] | None = None
    number: int = 0

    def __add__(self, floats: Index | int) -> "Pointer":
        moved = writer.get().gep(self.address, [Index.of(floats).code], source_etype=FLOAT)
        return replace(self, address=moved)

    def checked(self, floats: Index | int) -> ir.Value:
        """Return the address. In the bounds-checked mode, first check that so many floats fit."""
        if self.limits:
            write, (start, end) = writer.get(), self.limits
            above = write.icmp_unsigned(">=", self.address, start)
            below = write.icmp_unsigned("<=", (self + floats).address, end)
            leave_unless(write.and_(above, below), self.number)
        return self.address


@dataclass(frozen=True)
class Rows:
    """A writable array of SIMD vectors in compiled code, with one problem in each lane.

    ``rows[k]`` is entry k, and ``rows + k`` is the array from entry k on. `first` is the address of
    entry 0, and `stride` is the distance from one entry to the next, in vectors.
    """

    first: Pointer
    stride: Index | int = 1

    def __add__(self, index: Index | int) -> "Rows":
        return Rows(self.first + Index.of(index) * self.stride * WIDTH, self.stride)

    def __getitem__(self, index: Index | int) -> Lanes:
        return Lanes(writer.get().load((self + index).first.checked(WIDTH), align=8, typ=VECTOR))

    def __setitem__(self, index: Index | int, value: Number) -> None:
        writer.get().store(fill(value).code, (self + index).first.checked(WIDTH), align=8)


@dataclass(frozen=True)
class Table:
    """A read-only flat array of floats in compiled code. ``table[i]`` is a vector.

    With one pointer, every lane gets the same float. After `starting_at`, each lane has its own
    pointer, and so can read its own dataset.
    """

    pointers: Sequence[Pointer]

    def starting_at(self, offsets: Lanes) -> "Table":
        """Return the table in which entry 0 is, for each lane, the entry at that lane's offset."""
        (first,) = self.pointers
        return Table([first + Index(offset) for offset in Lanes(whole(offsets)).each()])

    def __getitem__(self, index: Index) -> Lanes:
        addresses = [(pointer + index).checked(1) for pointer in self.pointers]
        numbers = [writer.get().load(address, typ=FLOAT) for address in addresses]
        return join(numbers * (WIDTH // len(numbers)))


def call_python(function: Callable[..., None], arrays: Sequence[Rows], count: Index) -> None:
    """Make the compiled code call `function`, for work that cannot be compiled.

    It gets the first `count` vectors of each array, whose stride must be 1, as a flat NumPy array
    to change in place. An exception, Ctrl-C included, ends the compiled function; `run` raises it.
    """

    def callback(floats: int, *pointers: "ctypes._Pointer[ctypes.c_double]") -> int:
        try:
            if floats:
                function(*(np.ctypeslib.as_array(pointer, (floats,)) for pointer in pointers))
        except BaseException as error:  # ctypes would print it and carry on
            failures.append(error)
            return 0
        return 1

    kinds = [ctypes.POINTER(ctypes.c_double)] * len(arrays)
    _callbacks.append(wrapped := ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, *kinds)(callback))
    write, floats = writer.get(), count * WIDTH
    # llvmlite calls only a declared function, so the callback's address gets a name of its own.
    name = f"python_{len(_callbacks)}"
    binding.add_symbol(name, ctypes.cast(wrapped, ctypes.c_void_p).value)
    done = call(name, INTEGER, floats.code, *(rows.first.checked(floats) for rows in arrays))
    leave_unless(write.icmp_signed("==", done, INTEGER(1)), PYTHON_FAILED)
