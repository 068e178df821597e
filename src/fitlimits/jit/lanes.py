"""A SIMD vector for compiled code: WIDTH floats, each of its own problem, computed as one.

Each lane gets the same IEEE operations whatever its neighbours hold, so a result never depends on
which problems shared a vector. NumPy's common functions work on it, and so does the kernel table.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir

from fitlimits.jit.tracing import FEATURES, FLOAT, INTEGER, Index, call, when, writer

WIDTH = 8 if "+avx512f" in FEATURES else 4
VECTOR, _INTEGERS = ir.VectorType(FLOAT, WIDTH), ir.VectorType(INTEGER, WIDTH)


class Lanes(np.lib.mixins.NDArrayOperatorsMixin):
    """A vector of WIDTH floats, held as an LLVM value. Each element is called a lane.

    Its operators call NumPy's functions, which dispatch to `_FUNCTIONS` through NumPy's protocols.
    """

    def __init__(self, code: ir.Value) -> None:
        self._code = code

    @property
    def code(self) -> ir.Value:
        """The LLVM value."""
        return self._code

    def each(self) -> list[ir.Value]:
        """Return the lanes one by one."""
        return [writer.get().extract_element(self.code, INTEGER(lane)) for lane in range(WIDTH)]

    def __array_ufunc__(self, function: np.ufunc, _: str, *operands: Any, **__: Any) -> Any:
        return self.__array_function__(function, (), operands, {})

    def __array_function__(self, function: Any, _: Any, operands: Any, __: Any) -> Any:
        if function not in _FUNCTIONS:
            raise TypeError(f"compiled code has no {function.__name__}; see jit/lanes.py")
        return _FUNCTIONS[function](*operands)

    def __bool__(self) -> bool:
        raise TypeError("compiled code cannot branch on a lane; use np.where")


Number = Lanes | Index | float


class Variable(Lanes):
    """A mutable vector, which carries its value from one iteration of a `loop` to the next."""

    def __init__(self, value: Number = 0.0) -> None:
        write = writer.get()
        with write.goto_entry_block():
            self._address = write.alloca(VECTOR)
        self.set(value)

    @property
    def code(self) -> ir.Value:
        return writer.get().load(self._address, typ=VECTOR)

    def set(self, value: Number) -> None:
        """Store a new value."""
        writer.get().store(fill(value).code, self._address)


def join(numbers: Sequence[ir.Value]) -> Lanes:
    """Return the vector whose lanes are these WIDTH scalars."""
    vector = VECTOR(ir.Undefined)
    for lane, number in enumerate(numbers):
        vector = writer.get().insert_element(vector, number, INTEGER(lane))
    return Lanes(vector)


def fill(number: Number) -> Lanes:
    """Broadcast a number to every lane. A vector is returned as it is."""
    if isinstance(number, Index):
        return join([writer.get().sitofp(number.code, FLOAT)] * WIDTH)
    return number if isinstance(number, Lanes) else Lanes(VECTOR([float(number)] * WIDTH))


def largest(lanes: Lanes) -> Index:
    """Return the largest lane, rounded towards zero."""
    top = call(f"llvm.vector.reduce.smax.v{WIDTH}i64", INTEGER, whole(lanes))
    return Index(top)


def whole(lanes: Lanes) -> ir.Value:
    """Return the lanes as integers, rounded towards zero."""
    return writer.get().fptosi(lanes.code, _INTEGERS)


def fma(a: Number, b: Number, c: Number) -> Lanes:
    """Return a·b + c, as one instruction where the processor has it."""
    return _builtin("fmuladd", a, b, c)


def where(condition: Lanes, a: Number, b: Number) -> Lanes:
    """Choose in each lane by a comparison, as `np.where` does."""
    return Lanes(writer.get().select(condition.code, fill(a).code, fill(b).code))


def polynomial(x: Lanes, coefficients: Sequence[float]) -> Lanes:
    """Return Σ coefficients[k]·xᵏ."""
    total = fill(coefficients[-1])
    for coefficient in coefficients[-2::-1]:
        total = fma(total, x, coefficient)
    return total


class LogSum:
    """Σ log of many terms, which takes a logarithm only when their product nears overflow."""

    def __init__(self) -> None:
        self._total, self._product = Variable(0.0), Variable(1.0)

    def add(self, term: Lanes) -> None:
        """Add the log of a positive term."""
        product = self._product * term
        extreme = (product <= 1e-200) | (product >= 1e200)
        self._product.set(where(extreme, 1.0, product))
        flags = writer.get().bitcast(extreme.code, ir.IntType(WIDTH))
        with when(Index(writer.get().zext(flags, INTEGER)), "!=", 0):
            self._total.set(self._total + where(extreme, _by_lane("log", product), 0.0))

    def total(self) -> Lanes:
        """Return the sum so far."""
        return self._total + _by_lane("log", self._product)


def _exp(x: Lanes) -> Lanes:
    """Return eˣ to about the last digit, as 2ᵏ times the Taylor series of eʳ with |r| ≤ ½·log 2.

    x is first clipped to ±708, beyond which 2ᵏ is no normal float.
    """
    write = writer.get()
    x = where(x < -708, -708.0, x)
    x = where(x > 708, 708.0, x)
    rounder = 2.0**52 + 1023  # adding it leaves the exponent of 2ᵏ in the lowest bits
    shifted = fma(x, 1 / math.log(2), rounder)
    k = shifted - rounder
    r = fma(k, -1.9082149292705877e-10, fma(k, -0.6931471803691238, x))  # log 2, in two parts
    power = write.shl(write.bitcast(shifted.code, _INTEGERS), _INTEGERS([52] * WIDTH))
    series = polynomial(r, [1 / math.factorial(order) for order in range(14)])
    return series * Lanes(write.bitcast(power, VECTOR))


def _log1p(x: Lanes) -> Lanes:
    """Return log(1 + x) = k·log 2 + 2·atanh(s), where 1 + x = 2ᵏ·(1 + s) / (1 − s), for x > −1."""
    write, bits = writer.get(), _INTEGERS([52] * WIDTH)
    exponent = write.lshr(write.bitcast(fma(x, 2**0.5, 2**0.5).code, _INTEGERS), bits)
    power = Lanes(write.bitcast(write.shl(exponent, bits), VECTOR))
    s = (x + (1 - power)) / (x + (1 + power))
    series = polynomial(s * s, [2 / order for order in range(1, 22, 2)])
    return fma(Lanes(write.sitofp(exponent, VECTOR)) - 1023, math.log(2), s * series)


def _power(base: Number, exponent: Number) -> Lanes:
    if isinstance(exponent, int) and exponent > 0:
        return fill(base) if exponent == 1 else _power(base, exponent - 1) * base
    return _by_lane("pow", base, exponent)


def _instruction(name: str, *operands: Number) -> Lanes:
    return Lanes(getattr(writer.get(), name)(*(fill(operand).code for operand in operands)))


def _comparison(sign: str, a: Number, b: Number) -> Lanes:
    return Lanes(writer.get().fcmp_ordered(sign, fill(a).code, fill(b).code))


def _builtin(name: str, *operands: Number) -> Lanes:
    """Call LLVM's vector intrinsic of this name."""
    return Lanes(call(f"llvm.{name}.v{WIDTH}f64", VECTOR, *(fill(x).code for x in operands)))


def _by_lane(name: str, *operands: Number) -> Lanes:
    """Call the C library's scalar function of this name on each lane in turn."""
    lanes = zip(*(fill(operand).each() for operand in operands), strict=True)
    return join([call(name, FLOAT, *numbers) for numbers in lanes])


_FUNCTIONS: dict[Any, Callable[..., Lanes]] = {
    np.add: partial(_instruction, "fadd"),
    np.subtract: partial(_instruction, "fsub"),
    np.multiply: partial(_instruction, "fmul"),
    np.divide: partial(_instruction, "fdiv"),
    np.negative: partial(_instruction, "fneg"),
    np.bitwise_or: partial(_instruction, "or_"),
    np.less: partial(_comparison, "<"),
    np.less_equal: partial(_comparison, "<="),
    np.greater: partial(_comparison, ">"),
    np.greater_equal: partial(_comparison, ">="),
    np.where: where,
    np.minimum: lambda a, b: where(a < b, a, b),
    np.maximum: lambda a, b: where(a > b, a, b),
    np.absolute: partial(_builtin, "fabs"),
    np.square: lambda x: x * x,
    np.clip: lambda x, low, high: np.minimum(np.maximum(x, low), high),
    np.sqrt: partial(_builtin, "sqrt"),
    np.exp: _exp,
    np.log1p: _log1p,
    np.polyval: lambda coefficients, x: polynomial(x, coefficients[::-1]),
    np.power: _power,
    **{
        function: partial(_by_lane, function.__name__)
        for function in (np.log, np.expm1, np.sin, np.cos, np.tanh)
    },
}
