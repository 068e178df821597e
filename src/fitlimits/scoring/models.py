"""A model beside the oracle: its shares of what can be explained, its gap, and the test of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from fitlimits.intervals import Z95, Interval
from fitlimits.scoring import gap, variance
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.change import State
from fitlimits.scoring.levels import Levels, are_levels
from fitlimits.scoring.means import Mean, selected_p
from fitlimits.scoring.share import share_interval

BEYOND_DOUBT = 0.001
INDEPENDENT_TRIALS = np.array([175, 350])  # see `Score._dispersion`


@dataclass(frozen=True)
class Score:
    """A model beside the oracle. Deviances are on one trial, and what is undefined is None.

    Attributes:
        oracle: That of the responses.
        given: The probability, above 0, that the model gave to the option in each of their rows.
        squares: If its whole output is known, the sum of its squared probabilities of all the
            options. Like `given` it has shape (rows,). Two options do not need it.
    """

    oracle: Oracle
    given: np.ndarray
    squares: np.ndarray | None = None

    @cached_property
    def deviance(self) -> Mean:
        return self.oracle.responses.deviance(self.given)

    @cached_property
    def repeat_deviance(self) -> Mean:
        """The deviance on the stimuli that the oracle's rests on, to be set against that."""
        responses = self.oracle.responses
        if responses.passes.min() > 1:
            return self.deviance
        return responses.deviance(self.given, responses.repeat_weights)

    def less(self, other: "Score") -> Mean:
        """Return this model's deviance less the other's, paired by stimulus.

        The bolder model wins on every trial until a rare response costs it dearly. So the error
        allows for up to two such responses, as far as the more cautious model expects them.
        """
        responses, given = self.oracle.responses, np.array([self.given, other.given])
        rest = np.maximum(1 - given, 1e-15)
        costs = (2 * np.subtract(*np.log(given / rest)) / responses.trials) ** 2
        expected = responses.count * np.minimum(given, rest).max(0) * costs
        unseen = min(expected.sum(), 2 * expected @ costs / (expected.sum() + 1e-300))
        return replace(self.deviance - other.deviance, unseen=float(np.sqrt(unseen)))

    @cached_property
    def steady(self) -> np.ndarray:
        """What it would have `given`, had it made its mean prediction on each pass."""
        return gap.steady_predictions(self.oracle.responses, self.given)

    @cached_property
    def variation(self) -> float:
        """The most by which a prediction differs from the mean over its stimulus's passes."""
        return float(np.abs(self.given - self.steady).max())

    @cached_property
    def distance(self) -> tuple[Mean, Mean]:
        """The least and most squared distance from μ: the same, if every prediction is known."""
        least, most = self._raw_distance
        corrected = self._corrected(least, self._shared) * (1 / self._attenuation)
        return corrected, corrected if most is least else self._corrected(most, self._shared)

    @cached_property
    def _raw_distance(self) -> tuple[Mean, Mean]:
        distances = variance.distances(self.oracle.responses, self.given, self.squares)
        least = distances.mean(distances.least)
        if self._cost_of_variation:
            least += self._cost_of_variation
        return least, least if distances.most is distances.least else distances.mean(distances.most)

    @cached_property
    def variance(self) -> Mean:
        """The oracle's Var(μ), but allowing for any learning that this model's predictions show."""
        variance = self._corrected(self.oracle.raw_variance, self._steady_shared)
        return variance + self.distance[0] * (1 - self._attenuation) if self._state else variance

    @cached_property
    def polynomials(self) -> tuple[Mean, Mean]:
        """The oracle's bounds that are means, with the same allowance."""
        return self.oracle.corrected_polynomials(self._correction)

    @property
    def explainable(self) -> bool:
        """Whether there is enough to explain for a share to mean something."""
        return self.oracle.explainable

    @property
    def variance_share(self) -> float | None:
        """1 − E[(μ − p)²] / Var(μ)."""
        least, most = self.distance
        if (
            not self.oracle.explainable
            or most.value - least.value > 1e-6
            or self.variance.value <= 0
        ):
            return None
        return 1 - least.value / self.variance.value

    @property
    def variance_share_interval(self) -> Interval | None:
        oracle, (least, most) = self.oracle, self.distance
        if not oracle.explainable:
            return None
        interval = self._share_interval(least, most, self.variance)
        if interval and self._correction and self._correction.value < 0:
            # What was taken for a drift may be real, so the interval covers that share too.
            raw = self._share_interval(*self._raw_distance, oracle.raw_variance)
            interval = raw and Interval(min(interval.low, raw.low), max(interval.high, raw.high))
        if not interval or oracle.responses.options > 2:
            return interval
        # At a share of 1 the spread is known exactly, rare outcomes included. So the test of the
        # pairs has the last word on whether 1 is inside.
        (low, high), (pairs_z, pairs_p) = interval, self._pairs
        if pairs_z > -Z95:
            low = min(low, 1.0)
        z = -ndtri(pairs_p)
        p = selected_p(z, least.correlation(self.variance), oracle.margin)
        if z <= Z95 or p >= 0.05:
            high = max(high, 1.0)
        elif least.value > 0:
            high = min(high, float(np.nextafter(1, 0)))
        return Interval(low, high)

    @property
    def share(self) -> float | None:
        """(chance − model) / (chance − oracle) in deviance, at the oracle's `estimate`."""
        oracle, chance = self.oracle, self.oracle.responses.chance
        if not oracle.explainable or oracle.estimate >= chance:
            return None
        return (chance - self.repeat_deviance.value) / (chance - oracle.estimate)

    @property
    def share_interval(self) -> Interval | None:
        """The interval of `share` under any distribution of μ. It does not use the `estimate`."""
        oracle, chance = self.oracle, self.oracle.responses.chance
        if not oracle.explainable:
            return None
        return share_interval(chance, self.repeat_deviance, self.polynomials, oracle.margin)

    @cached_property
    def gap_bounds(self) -> gap.GapBounds:
        """Bounds on the gap, 2·KL(μ‖p).

        The deviance less the bounds on the oracle suits a poor model. For a good one, multiples of
        the squared distance do better. They hold for one p a stimulus, so they get the `steady`
        predictions, and the floor makes up the difference.
        """
        responses, shared = self.oracle.responses, self._steady_shared
        apart = variance.distances(responses, self.steady, self.squares)
        if responses.options > 2:  # Pinsker's inequality needs no p, and has no counterpart above
            lower, upper = [self._corrected(apart.mean(apart.least), shared) * 2], []
        else:
            least, most = gap.divergence_factors(responses, self.steady)
            lower = [self._corrected(apart.mean(apart.least, least), shared, least)]
            raw = apart.mean(apart.least, most)  # which holds if what is shared is real
            upper = [max(raw, self._corrected(raw, shared, most), key=lambda mean: mean.value)]
        floor = None
        if self.variation > 1e-9:
            floor = self.deviance - responses.deviance(self.steady)
            lower, upper = ([bound + floor for bound in side] for side in (lower, upper))
        below, above = self.polynomials
        return gap.GapBounds(
            [self.repeat_deviance - above, *lower], [self.repeat_deviance - below, *upper], floor
        )

    @property
    def gap_interval(self) -> Interval:
        return gap.gap_interval(*self.gap_bounds)

    @property
    def gap_p(self) -> float:
        """The p against "this model is the oracle".

        Passes that err together show structure that the model misses. A second test catches what
        pairs hardly see, such as a rare answer that the model all but rules out.
        """
        responses = self.oracle.responses
        if responses.options == 2:
            calibration = gap.calibration_p(responses, self._refit, self._dispersion)
            return gap.joint_p(self._pairs[1], calibration)
        if self.squares is not None:
            pairs = self.distance[0].p_above_zero()
        else:
            excess = gap.excess_agreement(responses, self.given)
            scale = responses.average(1 / (self.given + gap.OFFSET))
            pairs = self._corrected(excess, self._shared, scale).p_not_zero()
        return gap.joint_p(pairs, self.gap_bounds.lower[0].p_above_zero())

    @property
    def beats_oracle(self) -> bool:
        """Whether it does better than any model of the stimulus could, beyond doubt."""
        if self.oracle.responses.options == 2 and self._pairs[0] < ndtri(BEYOND_DOUBT):
            return True
        return self.gap_bounds.upper[0].interval(BEYOND_DOUBT).high < 0

    def _share_interval(self, least: Mean, most: Mean, whole: Mean) -> Interval | None:
        """Return the interval of 1 − distance / `whole`, for a distance between two estimates."""
        responses = self.oracle.responses
        if are_levels(responses) and whole.value > 0:
            levels = Levels(responses, self._correction)
            return levels.share_interval(self.given, least.value, whole.value)
        return variance.variance_share_interval(least, most, whole, self.oracle.margin)

    def _corrected(
        self, mean: Mean, shared: np.ndarray | None, scale: np.ndarray | None = None
    ) -> Mean:
        if scale is None and shared is self._steady_shared and self._correction:
            return mean + self._correction
        change = self.oracle.change
        return mean + change.correction(shared, scale) if change and shared is not None else mean

    @cached_property
    def _steady_shared(self) -> np.ndarray | None:
        """What the passes share, as far as the `steady` predictions of two options show it."""
        responses, change = self.oracle.responses, self.oracle.change
        if change and responses.options == 2:
            constant = np.ptp(variance.residuals(responses, self.steady) - responses.option) < 1e-9
            return self.oracle.shared if constant else change.shared(self.steady)
        return self.oracle.shared

    @cached_property
    def _shared(self) -> np.ndarray | None:
        """What the model's own residuals share, which is less if it follows the change itself."""
        change = self.oracle.change
        return change.shared(self.given) if change and self._varies else self._steady_shared

    @cached_property
    def _correction(self) -> Mean | None:
        change, shared = self.oracle.change, self._steady_shared
        return change.correction(shared) if change and shared is not None else None

    @cached_property
    def _cost_of_variation(self) -> Mean | None:
        """What the predictions lose by varying between passes, if it is clearly over 0."""
        if not self._varies:
            return None
        cost = variance.cost_of_variation(self.oracle.responses, self.given)
        return cost if cost.p_above_zero() < 0.05 else None

    @property
    def _varies(self) -> bool:
        """Whether it has two options, and predictions that vary between passes."""
        return self.oracle.responses.options == 2 and self.variation > 1e-9

    @cached_property
    def _refit(self) -> gap.Refit:
        return gap.recalibrated(self.oracle.responses, self.given)

    @property
    def _dispersion(self) -> np.ndarray:
        """The factors by which dependent trials may raise the variance of a shift and of a slope.

        A busy rater moves many trials alike, and the data cannot show it. So they count as no more
        than `INDEPENDENT_TRIALS`, except for counts of fixed stimuli, which are taken as binomial.
        Nor need a drift average out in one session: a lasting shift may be as large as is shared.
        """
        responses = self.oracle.responses
        if responses.rater is not None or (responses.fixed and not self.oracle.change):
            return np.ones(2)
        shared = 0.0 if self._shared is None else float(self._shared.sum()) / 2  # of one option
        variance = np.mean(self.given * (1 - self.given)) + 1e-12
        return np.maximum(
            responses.trials * np.maximum(1 / INDEPENDENT_TRIALS, [shared / variance, 0]), 1
        )

    @cached_property
    def _conditional(self) -> np.ndarray:
        """What it would have `given` with the observer's bias to repeat, or the raters' own."""
        change = self.oracle.change
        given = self.given if self.oracle.responses.rater is None else self._refit.given
        return change.with_history(given) if change else given

    @cached_property
    def _state(self) -> State | None:
        change, options = self.oracle.change, self.oracle.responses.options
        return change.state(self._conditional) if change and options == 2 else None

    @cached_property
    def _attenuation(self) -> float:
        change, state = self.oracle.change, self._state
        return change.attenuation(self._conditional, state) if change and state else 1.0

    @cached_property
    def _pairs(self) -> tuple[float, float]:
        """For two options, the z and the one-sided p of the test of pairs.

        Its moments are known exactly, given the response before and the observer's state. With
        raters the model is first recalibrated to them, which leaves its calibration to Cox's test.
        """
        if self._cost_of_variation:
            distance = self.distance[0]
            return distance.value / distance.error, distance.p_above_zero()
        responses, change = self.oracle.responses, self.oracle.change
        given = self._conditional
        totals = gap.pair_terms(responses, given, self._state.shifts if self._state else 0).sum(1)
        spread = responses.average(given * (1 - given))
        weights = (responses.passes > 1) * responses.pairs / 2 / (spread + gap.OFFSET)
        if change and self._state:
            shared = responses.sum(self._state.shared)
            totals[0] -= weights @ (shared / np.maximum(responses.repeat_weights, 1e-300))
            totals[1:] *= change.inflation, change.inflation**1.5
        # Pairs see a bad calibration too. Take off as much as chance, raters and drift explain.
        pardoned = np.clip(self._refit.saved - 1, 0, 2 * (self._dispersion - 1)).sum()
        totals[0] -= pardoned * (weights @ spread**2) / (responses.passes @ spread + 1e-12)
        return totals[0] / np.sqrt(max(totals[1], 1e-30)), float(gap.pairs_p(totals))
