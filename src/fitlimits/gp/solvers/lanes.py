"""A SIMD vector for Numba: WIDTH floats that are added, multiplied and divided as one.

Numba's own vectoriser keeps running sums in memory. With this type they stay in registers, and a
kernel reads like scalar code. Each lane gets the same IEEE operations whatever its neighbours
hold, so a result never depends on which problems shared a vector.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 4  # one AVX2 register; with 8, the hot loop runs out of registers

Lanes = Any  # how kernels annotate a vector; the type exists only in compiled code

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_ROWS = types.Array(types.float64, 2, "C")


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _row_pointer(context: Any, builder: Any, rows: Any, index: Any) -> Any:
    data = context.make_array(_ROWS)(context, builder, rows).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """Read ``rows[index]`` from a C-ordered array of WIDTH columns. Bounds are not checked."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, *arguments), align=8)

    return _lanes(_ROWS, types.intp), emit


@intrinsic
def store(_: Any, rows: Any, index: Any, value: Any) -> Any:
    """Write ``rows[index] = value``, under the same conditions as `load`."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_pointer(context, builder, *arguments[:2]), align=8)

    return types.void(_ROWS, types.intp, _lanes), emit


@intrinsic
def fill(_: Any, number: Any) -> Any:
    """Put one number in every lane."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        vector = _VECTOR(ir.Undefined)
        for lane in range(WIDTH):
            vector = builder.insert_element(vector, arguments[0], ir.IntType(32)(lane))
        return vector

    return _lanes(types.float64), emit


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a·b + c, as one instruction where the processor has it."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        name = f"llvm.fmuladd.v{WIDTH}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

    return _lanes(_lanes, _lanes, _lanes), emit


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments)

        return _lanes(_lanes, _lanes), emit

    @overload(operation)
    def select(a, b):  # type: ignore[no-untyped-def]  # Numba compares this with the lambda's
        return (lambda a, b: apply(a, b)) if a == b == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
