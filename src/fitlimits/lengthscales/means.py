"""The mean of a series: a constant, and perhaps a line, a cycle and one further term.

Each is linear in unknown coefficients β, so it is described by its basis (design matrix) B.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

Columns = Callable[[np.ndarray], np.ndarray]  # from x (points, columns) to a basis (points, terms)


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
        log_prior: The log prior probability of an estimated frequency's peak.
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


@dataclass(frozen=True, eq=False)
class Term:
    """A further term of a mean, which a search has proposed.

    Attributes:
        columns: Gives the term's basis at any x.
        log_prior: Its log prior probability among all that the search could have proposed.
        frequency: That of a second cycle.
    """

    kind: Literal[
        "a curved trend", "a jump", "two levels", "a second cycle", "a change in its cycle"
    ]
    columns: Columns
    log_prior: float = 0.0
    frequency: float = np.nan


@dataclass(frozen=True)
class Mean:
    """A constant, with a slope in each x column if `line`, any `cycle`, and any further `term`."""

    line: bool = False
    cycle: Cycle | None = None
    term: Term | None = None

    @property
    def curved(self) -> bool:
        return self.term is not None and self.term.kind == "a curved trend"

    @property
    def departures(self) -> int:
        """Return how many named terms it has besides the constant. A curve includes its line."""
        return (self.line and not self.curved) + bool(self.cycle) + bool(self.term)

    @property
    def cycle_columns(self) -> slice:
        """Return the place in B of the cycle's terms. Any derivative comes next."""
        return slice(1 + self.line, 1 + self.line + (len(self.cycle.terms) if self.cycle else 0))

    def basis(self, x: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """Return B (points, terms) at `x` (points, columns). The line is zero at x = `centre`."""
        parts = [np.ones((len(x), 1)), x - centre] if self.line else [np.ones((len(x), 1))]
        parts += [self.cycle.basis(x)] if self.cycle else []
        return np.hstack([*parts, self.term.columns(x)] if self.term else parts)


def residuals(basis: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return `y` less its ordinary least-squares fit on `basis` (points, terms)."""
    return y - basis @ np.linalg.lstsq(basis, y)[0]


def explained_share(columns: np.ndarray, basis: np.ndarray, y: np.ndarray) -> float:
    """Return the share of what `basis` leaves of the variance of `y` that `columns` explain."""
    before, after = (residuals(each, y).var() for each in (basis, np.hstack([basis, columns])))
    return 1 - after / max(before, 1e-300)
