"""Propose a cycle for the mean: its frequency, and how many harmonics it has.

A Gaussian process with a short lengthscale can imitate a cycle, and a periodogram of y is ruled by
the slow part of the process. So the series is whitened under each of several trial covariances,
the peaks of those periodograms are the candidates, and each is judged by its likelihood under the
covariance that then suits it best. selection.py decides whether the proposal is real.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.fft import next_fast_len, rfft

from fitlimits.gp.solvers.choice import SHORT, series_solver_for
from fitlimits.gp.solvers.interface import Products, SeriesSolver
from fitlimits.lengthscales.means import Cycle, Mean, residuals
from fitlimits.lengthscales.priors import Ranges

LEAST_POINTS = 15  # with fewer, a cycle's three parameters fit almost anything
LEAST_CYCLES = 2  # within the span of x
MOST_HARMONICS = 8
OVERSAMPLING = 6  # frequencies of the periodogram for each independent one
RATIOS = (0.03, 0.17, 1.0)  # of noise to signal, in the trial covariances
LONGER_MARGIN = 6  # in −BIC / 2, for a multiple of the period, whose terms also fit slow variation
REFINED = 2  # candidates whose frequency is fitted


class CycleSearch:
    """The search in one series: `x` (points, 1) in rising order, `y` and any known `errors`.

    The mean has a constant besides the cycle, and a slope if `line`.
    """

    def __init__(self, x: np.ndarray, y: np.ndarray, errors: np.ndarray | None, line: bool) -> None:
        self._x, self._base = x, Mean(line).basis(x, x.mean(0))
        self._y = residuals(self._base, y)
        ranges = Ranges.of(x)
        spacing, self._span = ranges.spacing.item(), ranges.span.item()
        # Up to Nyquist's frequency, but not to that of a few readings in quick succession.
        self._nyquist = min(0.5 / spacing, 5 * len(y) / self._span)
        # Trial covariances are Matérn 3/2: white noise, then lengthscales a factor of 3 apart.
        count = int(np.log(2 * self._span * self._nyquist) / np.log(3)) + 2
        scales = np.geomspace(0.5 / self._nyquist, self._span, count)
        self._lengthscales = np.append(scales[0], scales.repeat(len(RATIOS)))[:, None]
        self._noise = np.append(100, np.tile(RATIOS, count)) ** 2
        self._relative = np.zeros(len(y))
        if errors is not None:  # the noise is then half known, and half common to all points
            self._relative = (errors / np.median(errors[errors > 0])).clip(0, 1e6) ** 2

    def at_period(self, period: float) -> Cycle | None:
        """Return the cycle of a known period, or None if the inputs cannot show it."""
        return self._with_harmonics(1 / period)[1]

    def best(self) -> Cycle | None:
        """Return the likeliest cycle, or None if there is none worth comparing with no cycle."""
        lowest, n = LEAST_CYCLES / self._span, len(self._y)
        if n < LEAST_POINTS or self._nyquist < 1.5 * lowest:
            return None
        without = self._log_likelihoods(None)[:, 0]
        cycles = [Cycle(frequency) for frequency in self._peaks(int(without.argmax()))]
        cycles = [self._refined(cycle) for cycle in sorted(cycles, key=self._maximum)[-REFINED:]]
        cycle = max(cycles, key=self._maximum)
        # The highest of m independent periodogram ordinates gains log m by chance.
        gain = self._maximum(cycle) - without.max() - np.log(self._nyquist * self._span)
        if gain < -1:
            return None
        if gain > 1:  # the peak may be any harmonic of a longer period
            trials = cycle.frequency / np.arange(1, MOST_HARMONICS - 1)
            scored = [self._with_harmonics(f) for f in trials if f >= min(lowest, trials[0])]
            highest = max(scored, key=lambda pair: pair[0])
            _, best = highest if highest[0] > scored[0][0] + LONGER_MARGIN else scored[0]
            cycle = self._refined(best or cycle)
            cycle = self._refined(self._with_harmonics(cycle.frequency)[1] or cycle)
        # The prior is flat in log frequency.
        return replace(cycle, log_prior=-np.log(cycle.frequency * np.log(self._nyquist / lowest)))

    def _peaks(self, likeliest: int) -> np.ndarray:
        """Return the frequencies at which the periodograms of the whitened series peak.

        The points are binned on a fine even grid, so that one FFT gives Σ zⱼ·exp(2πi·f·xⱼ).
        """
        step = 1 / (8 * self._nyquist)
        bins = np.rint((self._x[:, 0] - self._x[0, 0]) / step).astype(int)
        size = next_fast_len(OVERSAMPLING * (bins[-1] + 1), real=True)
        frequencies = np.arange(size // 2 + 1) / (size * step)
        # At Nyquist's frequency itself a sine is invisible, so stop a little short of it.
        highest = self._nyquist - 0.3 / self._span
        searched = np.flatnonzero(
            (frequencies * self._span >= LEAST_CYCLES) & (frequencies < highest)
        )
        trials = range(len(self._noise))
        if len(self._y) > SHORT:  # with many cycles to see, a peak stands out under almost any
            trials = range(2, len(self._noise), 2 * len(RATIOS))
        peaks = set()
        for trial in {0, likeliest, *trials}:
            white = self._whitened(trial, self._base)
            innovations = residuals(white[:, :-1], white[:, -1])
            power = np.abs(rfft(np.bincount(bins, innovations).astype(np.float32), size)[searched])
            peaks.add(searched[power.argmax()])
        return frequencies[sorted(peaks)]

    def _with_harmonics(self, frequency: float) -> tuple[float, Cycle | None]:
        """Choose the number of harmonics by BIC. Return −BIC / 2, and the cycle."""
        n = len(self._y)
        count = int(np.clip(min(1.1 * self._nyquist / frequency, n / 6), 1, MOST_HARMONICS))
        terms: list[int] = []
        basis = np.linalg.qr(self._base)[0]
        for term, column in enumerate(Cycle(frequency, tuple(range(2 * count))).basis(self._x).T):
            new = column - basis @ (basis.T @ column)
            aliased = np.sqrt(np.mean(new**2)) < (1e-3 if term < 2 else 0.2)
            if not aliased and basis.shape[1] + 2 < n:
                terms.append(term)
                basis = np.column_stack([basis, new / np.linalg.norm(new)])
        if not terms or terms[0] > 1:
            return -np.inf, None
        values = self._log_likelihoods(Cycle(frequency, tuple(terms))).max(0)[1:]
        scores = values - np.arange(1, len(terms) + 1) * np.log(n) / 2
        scores[:-1][np.diff(np.array(terms) // 2) == 0] = -np.inf  # a cosine without its sine
        return scores.max(), Cycle(frequency, tuple(terms[: scores.argmax() + 1]))

    def _refined(self, cycle: Cycle) -> Cycle:
        """Fit the frequency by Gauss–Newton steps, under the best trial covariance."""
        limits = 0.9 * LEAST_CYCLES / self._span, self._nyquist - 0.25 / self._span
        largest = 0.25 / (self._span * (cycle.terms[-1] // 2 + 1))
        cycle = replace(cycle, amplitudes=None)
        trial = int(self._log_likelihoods(cycle)[:, -1].argmax())
        for _ in range(8):
            white = self._whitened(trial, np.hstack([self._base, cycle.basis(self._x)]))
            solution = np.linalg.lstsq(white[:, :-1], white[:, -1])[0][self._base.shape[1] :]
            known = cycle.amplitudes is None  # in the first round, which only finds amplitudes
            step = 0.0 if known else np.clip(solution[-1], -largest, largest)
            frequency = float(np.clip(cycle.frequency + step, *limits))
            cycle = Cycle(frequency, cycle.terms, tuple(solution[: len(cycle.terms)]))
            if not known and abs(step) < 1e-4 * largest:
                break
        return cycle

    def _maximum(self, cycle: Cycle) -> float:
        return self._log_likelihoods(replace(cycle, amplitudes=None))[:, -1].max()

    def _log_likelihoods(self, cycle: Cycle | None) -> np.ndarray:
        """Return profile log likelihoods, up to a constant, as (trial covariances, terms + 1).

        Column j is that of the mean with the cycle's first j terms.
        """
        basis = np.hstack([self._base, cycle.basis(self._x)]) if cycle else self._base
        products = self._products(basis)
        information, score = products.basis[..., :-1], products.basis[..., -1:]
        information = information * (1 + 1e-10 * np.eye(basis.shape[1]))  # if columns coincide
        explained = (np.linalg.solve(np.linalg.cholesky(information), score)[..., 0] ** 2).cumsum(1)
        left = np.maximum(products.squares - explained, 1e-12 * products.squares + 1e-300)
        values = -(len(self._y) * np.log(left) + products.log_determinant[:, None]) / 2
        return values[:, self._base.shape[1] - 1 :]

    def _products(self, basis: np.ndarray) -> Products:
        """Return the inner products of the basis and y under each trial covariance."""
        if self._inverse_factors is None:
            half = self._noise / 2
            return self._solver(basis).products(self._lengthscales, half, half, self._y[:, None])
        log_determinants = -2 * np.log(self._inverse_factors.diagonal(axis1=1, axis2=2)).sum(1)
        white = self._inverse_factors @ np.column_stack([basis, self._y])
        return Products.of(log_determinants, white, basis.shape[1])

    def _whitened(self, trial: int, basis: np.ndarray) -> np.ndarray:
        """Return L⁻¹[basis, y], where LLᵀ is the trial covariance of this number."""
        columns = np.column_stack([basis, self._y])
        if self._inverse_factors is None:
            return self._whiten(trial, columns)
        return self._inverse_factors[trial] @ columns

    def _whiten(self, trial: int, columns: np.ndarray) -> np.ndarray:
        noise = self._noise[trial] * (1 + self._relative) / 2
        return self._solver(self._base).whiten(self._lengthscales[trial], noise, columns)

    @cached_property
    def _inverse_factors(self) -> np.ndarray | None:
        """Return every trial's L⁻¹, (trials, points, points), or None if the series is long."""
        if len(self._y) > SHORT:
            return None
        identity = np.eye(len(self._y))
        return np.array([self._whiten(trial, identity) for trial in range(len(self._noise))])

    def _solver(self, basis: np.ndarray) -> SeriesSolver:
        return series_solver_for("matern32", self._x, self._relative, basis)
