"""Propose a cycle for the mean: its frequency, and how many harmonics it has.

A Gaussian process with a short lengthscale can imitate a cycle, and a periodogram of y is ruled by
the slow part of the process. So the series is whitened under each of several trial covariances,
the peaks of those periodograms are the candidates, and each is judged by its likelihood under the
covariance that then suits it best. selection.py then weighs the proposal.
"""

from dataclasses import replace

import numpy as np
from scipy.fft import next_fast_len, rfft

from fitlimits.lengthscales.means import Cycle, residuals
from fitlimits.lengthscales.trials import MOST_SEARCHED, RATIOS, TrialCovariances

LEAST_CYCLES = 2  # within the span of x
MOST_HARMONICS = 8
OVERSAMPLING = 6  # frequencies of the periodogram for each independent one
LONGER_MARGIN = 6  # in −BIC / 2, for a multiple of the period, whose terms also fit slow variation
# In a long series, the trial covariances miss the spectrum by enough to inflate a chance peak. So a
# peak is also measured against the level of NEIGHBOURS independent frequencies on either side, and
# must then gain PROMINENCE more in log likelihood than chance gives.
NEIGHBOURS, PROMINENCE = 30, 3
REFINED = 2  # candidates whose frequency is fitted
LARGEST_STEP = 0.25  # of a frequency, in cycles in the span, over which the mean is nearly linear


class CycleSearch:
    """The search in `y` (points,), whose mean also has the basis `base` (points, terms)."""

    def __init__(self, trials: TrialCovariances, base: np.ndarray, y: np.ndarray) -> None:
        self._trials, self._base, self._y = trials, base, residuals(base, y)
        self._x, self._span, self._nyquist = trials.x, trials.span, trials.nyquist
        self._lowest = LEAST_CYCLES / self._span
        # The highest of m independent periodogram ordinates gains log m by chance.
        self._chance = np.log(self._nyquist * self._span)

    def at_period(self, period: float) -> Cycle | None:
        """Return the cycle of a known period, or None if the inputs cannot show it."""
        return self._with_harmonics(1 / period)[1]

    def proposals(self, least_gain: float) -> list[Cycle]:
        """Return the likeliest cycle under the trial covariances, with any rivals of it.

        There are none unless its log likelihood gains `least_gain` more than by chance.
        """
        without = self._log_likelihoods(None)[:, 0]
        if self._nyquist < 1.5 * self._lowest or not (peaks := self._peaks(int(without.argmax()))):
            return []
        ranked = sorted(peaks, key=self._maximum)[-REFINED:]
        likeliest = max(map(self._refined, ranked), key=self._maximum)
        gain = self._maximum(likeliest) - without.max() - self._chance
        found = [likeliest] if gain > least_gain else []
        if found and gain > 1:
            cycles = [
                self._refined(each or likeliest) for each in self._multiples(likeliest.frequency)
            ]
            found = [
                self._refined(self._with_harmonics(each.frequency)[1] or each) for each in cycles
            ]
        # The prior is flat in log frequency, and a peak is about 1 / span wide.
        width = np.log(self._nyquist / self._lowest) * self._span
        found = [replace(cycle, log_prior=-np.log(cycle.frequency * width)) for cycle in found]
        return found + [exact for cycle in found if (exact := self._on_grid(cycle.frequency))]

    def _on_grid(self, frequency: float) -> Cycle | None:
        """Return a cycle near this frequency that has a harmonic exactly at Nyquist's, if any does.

        Day and night are such a cycle, and often four quarters. That harmonic's phase is hidden, so
        the frequency cannot be fitted. Its prior probability is that of one independent frequency.
        """
        harmonic = round(self._nyquist / frequency)
        exact = self._nyquist / harmonic
        if harmonic > MOST_HARMONICS or abs(exact - frequency) * self._span > 0.5:
            return None
        cycle = self._multiples(exact)[-1]
        if cycle and np.isclose(cycle.frequency * (cycle.terms[-1] // 2 + 1) / self._nyquist, 1):
            return replace(cycle, log_prior=-self._chance)
        return None

    def _multiples(self, frequency: float) -> list[Cycle | None]:
        """Return this cycle with harmonics, then any longer one that clearly has it as one."""
        fundamentals = frequency / np.arange(1, MOST_HARMONICS - 1)
        own, *longer = (
            self._with_harmonics(f) for f in fundamentals if f >= min(self._lowest, frequency)
        )
        kept = [own]
        for multiple in longer:
            kept = [own, multiple] if multiple[0] > kept[-1][0] + LONGER_MARGIN else kept
        return [cycle for _, cycle in kept]

    def _peaks(self, likeliest: int) -> list[Cycle]:
        """Return the cycles at which the periodograms of the whitened series clearly peak.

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
        long, peaks = len(self._y) > MOST_SEARCHED, set()
        # With many cycles to see, a peak stands out under almost any trial.
        trials = range(len(self._trials))[slice(2, None, 2 * len(RATIOS)) if long else slice(None)]
        for trial in {0, likeliest, *trials}:
            white = self._whitened(trial, self._base)
            innovations = residuals(white[:, :-1], white[:, -1])
            power = np.abs(rfft(np.bincount(bins, innovations).astype(np.float32), size)[searched])
            peak, reach = int(power.argmax()), OVERSAMPLING * NEIGHBOURS
            # Without a cycle the squares are exponential, with a median of log 2 times their mean.
            level = np.median(power[max(peak - reach, 0) : peak + reach]) ** 2 / np.log(2)
            if not long or power[peak] ** 2 > level * (self._chance + PROMINENCE):
                peaks.add(searched[peak])
        return [*map(Cycle, frequencies[sorted(peaks)])]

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
        largest = LARGEST_STEP / (self._span * (cycle.terms[-1] // 2 + 1))
        cycle = replace(cycle, amplitudes=None)
        trial = int(self._log_likelihoods(cycle)[:, -1].argmax())
        for _ in range(8):
            white = self._whitened(trial, np.hstack([self._base, cycle.basis(self._x)]))
            solution = np.linalg.lstsq(white[:, :-1], white[:, -1])[0][self._base.shape[1] :]
            first = cycle.amplitudes is None  # that round only finds the amplitudes
            step = 0.0 if first else np.clip(solution[-1], -largest, largest)
            frequency = float(np.clip(cycle.frequency + step, *limits))
            cycle = Cycle(frequency, cycle.terms, tuple(solution[: len(cycle.terms)]))
            if not first and abs(step) < 1e-4 * largest:
                break
        return cycle

    def _maximum(self, cycle: Cycle) -> float:
        return self._log_likelihoods(replace(cycle, amplitudes=None))[:, -1].max()

    def _log_likelihoods(self, cycle: Cycle | None) -> np.ndarray:
        """Return profile log likelihoods, up to a constant, as (trial covariances, terms + 1).

        Column j is that of the mean with the cycle's first j terms.
        """
        basis = np.hstack([self._base, cycle.basis(self._x)]) if cycle else self._base
        return self._trials.log_likelihoods(basis, self._y)[:, self._base.shape[1] - 1 :]

    def _whitened(self, trial: int, basis: np.ndarray) -> np.ndarray:
        return self._trials.whiten(trial, np.column_stack([basis, self._y]))
