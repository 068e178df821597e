"""Dual numbers: forward-mode automatic differentiation in two parameters, for compiled code."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fitlimits.jit.lanes import Lanes, Variable, fma

Part = Lanes | float  # a part that is the float 0 costs no instruction


class Dual:
    """A value, and its partial derivatives in a first and a second parameter.

    NumPy's object arrays hold these, and multiply them as matrices.
    """

    def __init__(self, value: Part, by_first: Part = 0.0, by_second: Part = 0.0) -> None:
        self.value, self.derivatives = value, (by_first, by_second)

    def parts(self) -> Iterator[Any]:
        """Yield the value, then the two derivatives."""
        yield from (self.value, *self.derivatives)

    def __add__(self, other: "Dual") -> "Dual":
        return Dual(*map(_add, self.parts(), other.parts()))

    def __neg__(self) -> "Dual":
        return Dual(*(-part for part in self.parts()))

    def __sub__(self, other: "Dual") -> "Dual":
        return self + -other

    def __mul__(self, other: "Dual") -> "Dual":
        derivatives = (
            _multiply_add(self.value, theirs, _multiply_add(ours, other.value))
            for ours, theirs in zip(self.derivatives, other.derivatives, strict=True)
        )
        return Dual(_multiply_add(self.value, other.value), *derivatives)

    def reciprocal(self) -> "Dual":
        """Return 1 / self, whose derivative is −self′ / self²."""
        value = 1 / self.value
        return Dual(value, *(-(value * value) * derivative for derivative in self.derivatives))


def constants(numbers: np.ndarray) -> np.ndarray:
    """Return an array of duals with no derivatives."""
    return np.array([Dual(number) for number in numbers.flat]).reshape(numbers.shape)


class DualVariables:
    """An array of duals that carries its values from one iteration of a `loop` to the next."""

    def __init__(self, duals: np.ndarray) -> None:
        self._shape = duals.shape
        self._variables = [[Variable(part) for part in dual.parts()] for dual in duals.flat]

    def get(self) -> np.ndarray:
        """Return the current values, as an object array of duals."""
        duals = [Dual(*(Lanes(part.code) for part in parts)) for parts in self._variables]
        return np.array(duals).reshape(self._shape)

    def set(self, duals: np.ndarray) -> None:
        """Store an object array of duals of the same shape."""
        for variables, dual in zip(self._variables, duals.flat, strict=True):
            for variable, part in zip(variables, dual.parts(), strict=True):
                variable.set(part)


def _is_zero(part: Part) -> bool:
    return not isinstance(part, Lanes) and part == 0


def _add(a: Part, b: Part) -> Part:
    return b if _is_zero(a) else a if _is_zero(b) else a + b


def _multiply_add(a: Part, b: Part, c: Part = 0.0) -> Part:
    return c if _is_zero(a) or _is_zero(b) else a * b if _is_zero(c) else fma(a, b, c)
