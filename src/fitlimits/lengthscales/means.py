"""The mean of a series: a constant, and perhaps a line, a cycle and one further term.

Each is linear in unknown coefficients β, so it is described by its basis (design matrix) B.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

Kind = Literal["curve", "jump", "two levels", "second cycle", "changing cycle"]
Columns = Callable[[np.ndarray], np.ndarray]  # from x (points, columns) to a basis (points, terms)
# In a short series almost any draw of a process follows some curve or step. So a further term's log
# prior is lowered by the square of this over the number of points.
FEW_FOR_TERM = 30


@dataclass(frozen=True)
class Cycle:
    """A Fourier series in one x column, Σₖ aₖ·cos(2πk·frequency·x) + bₖ·sin(2πk·frequency·x).

    Attributes:
        frequency: Of the fundamental, in cycles for one unit of x.
        terms: Rising indices into (a₁, b₁, a₂, b₂, …) of the coefficients in use. One that the
            inputs cannot show, such as the sine at the Nyquist frequency, is absent.
        amplitudes: Estimates of those coefficients, if the frequency is estimated too. The basis
            then ends with the cycle's derivative in the frequency, whose coefficient is a
            correction to it. That allows for the frequency's uncertainty, to first order.
        log_prior: The log prior density of an estimated frequency.
    """

    frequency: float
    terms: tuple[int, ...] = (0, 1)
    amplitudes: tuple[float, ...] | None = None
    log_prior: float = 0.0

    def basis(self, x: np.ndarray) -> np.ndarray:
        """Return the columns at `x` (points, 1): one for each term, then any derivative."""
        harmonic, is_sine = np.divmod(self.terms, 2)
        phase = 2 * np.pi * (harmonic + 1) * x  # for a frequency of 1
        angle = self.frequency * phase - is_sine * np.pi / 2
        if self.amplitudes is None:
            return np.cos(angle)
        return np.column_stack([np.cos(angle), -(phase * np.sin(angle)) @ self.amplitudes])

    def log_prior_given(self, rest: np.ndarray) -> float:
        """Return the log prior density of all its parameters, if other terms leave `rest` of y."""
        return float(self.log_prior - len(self.terms) * np.log(2 * np.pi * rest.var()) / 2)


@dataclass(frozen=True)
class Mean:
    """A constant, with a slope in each x column if `line`, and any `cycle`."""

    line: bool = False
    cycle: Cycle | None = None

    @property
    def departures(self) -> int:
        """Return how many named terms it has besides the constant."""
        return self.line + bool(self.cycle)

    @property
    def cycle_columns(self) -> slice:
        """Return the place in B of the cycle's terms. Any derivative comes next."""
        return slice(1 + self.line, 1 + self.line + (len(self.cycle.terms) if self.cycle else 0))

    def basis(self, x: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Return B (points, terms) at `x` (points, columns). The line is zero at x = `centre`."""
        line = [x - centre] if self.line else []
        return np.hstack(
            [np.ones((len(x), 1)), *line, *([self.cycle.basis(x)] if self.cycle else [])]
        )

    def log_prior(self, x: np.ndarray, y: np.ndarray) -> float:
        """Return the log prior density of the coefficients besides the constant, which all share.

        The likelihood is integrated over β under a flat prior. Its height, which decides between
        means, is that of a unit-information prior at its centre: each term may be about as large
        as the variation in `y` that the terms before it leave.
        """
        total = sum(log_coefficient_prior(column, y) for column in x.T) if self.line else 0.0
        if self.cycle:
            rest = residuals(Mean(self.line).basis(x, x.mean(0)), y)
            total += self.cycle.log_prior_given(rest)
        return float(total)


@dataclass(frozen=True, eq=False, kw_only=True)
class Alternative(Mean):
    """A mean with a further term, which a search has proposed.

    Attributes:
        columns: Gives the term's basis at any x.
        term_log_prior: The log prior density of its coefficients, and of whatever was searched for.
        frequency: That of a second cycle.
    """

    kind: Kind
    columns: Columns
    term_log_prior: float = 0.0
    frequency: float = np.nan

    __eq__, __hash__ = object.__eq__, object.__hash__  # those of `Mean` would ignore the term

    @property
    def departures(self) -> int:
        return super().departures + (self.kind != "curve" or not self.line)  # a curve has its line

    def basis(self, x: np.ndarray, centre: np.ndarray) -> np.ndarray:
        return np.hstack([super().basis(x, centre), self.columns(x)])

    def log_prior(self, x: np.ndarray, y: np.ndarray) -> float:
        handicap = (FEW_FOR_TERM / len(y)) ** 2
        return Mean(self.line, self.cycle).log_prior(x, y) + self.term_log_prior - handicap


def log_coefficient_prior(column: np.ndarray, y: np.ndarray) -> float:
    """Return the log density at 0 of a coefficient β ~ N(0, var y / var column)."""
    return float(np.log(column.var() / (2 * np.pi * y.var())) / 2)


def residuals(basis: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return `y` less its ordinary least-squares fit on `basis` (points, terms)."""
    return y - basis @ np.linalg.lstsq(basis, y)[0]


def explained_share(columns: np.ndarray, basis: np.ndarray, y: np.ndarray) -> float:
    """Return the share of what `basis` leaves of the variance of `y` that `columns` explain."""
    before, after = (residuals(each, y).var() for each in (basis, np.hstack([basis, columns])))
    return 1 - after / max(before, 1e-300)
