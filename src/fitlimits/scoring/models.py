"""A model beside the oracle: its shares of what can be explained, its gap, and the test of it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from fitlimits.intervals import Z95, Interval
from fitlimits.scoring import gap, variance
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.levels import Levels, are_levels
from fitlimits.scoring.means import Mean, selected_p
from fitlimits.scoring.share import share_interval

BEYOND_DOUBT = 0.001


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
        distances = variance.distances(self.oracle.responses, self.given, self.squares)
        least = self._corrected(distances.mean(distances.least))
        if self._cost_of_variation:
            least += self._cost_of_variation
        if distances.most is distances.least:
            return least, least
        return least, self._corrected(distances.mean(distances.most))

    @property
    def explainable(self) -> bool:
        """Whether there is enough to explain for a share to mean something."""
        return self.oracle.explainable

    @property
    def variance_share(self) -> float | None:
        """1 − E[(μ − p)²] / Var(μ)."""
        least, most = self.distance
        if not self.oracle.explainable or most.value - least.value > 1e-6:
            return None
        return 1 - least.value / self.oracle.variance.value

    @property
    def variance_share_interval(self) -> Interval | None:
        oracle, (least, most) = self.oracle, self.distance
        if not oracle.explainable:
            return None
        if are_levels(oracle.responses):
            levels = Levels(oracle.responses, oracle.correction)
            interval = levels.share_interval(self.given, least.value, oracle.variance.value)
        else:
            interval = variance.variance_share_interval(least, most, oracle.variance, oracle.margin)
        if not interval or oracle.responses.options > 2:
            return interval
        # At a share of 1 the spread is known exactly, rare outcomes included. So the test of the
        # pairs has the last word on whether 1 is inside.
        (low, high), (pairs_z, pairs_p) = interval, self._pairs
        if pairs_z > -Z95:
            low = min(low, 1.0)
        z = -ndtri(pairs_p)
        p = selected_p(z, least.correlation(oracle.variance), oracle.margin)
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
        return share_interval(chance, self.repeat_deviance, oracle.polynomials, oracle.margin)

    @cached_property
    def gap_bounds(self) -> gap.GapBounds:
        """Bounds on the gap, 2·KL(μ‖p).

        The deviance less the bounds on the oracle suits a poor model. For a good one, multiples of
        the squared distance do better. They hold for one p a stimulus, so they get the `steady`
        predictions, and the floor makes up the difference.
        """
        oracle, responses = self.oracle, self.oracle.responses
        apart = variance.distances(responses, self.steady, self.squares)
        if responses.options > 2:  # Pinsker's inequality needs no p, and has no counterpart above
            lower, upper = [oracle.corrected(apart.mean(apart.least)) * 2], []
        else:
            lower, upper = (
                [oracle.corrected(apart.mean(apart.least, factor), factor)]
                for factor in gap.divergence_factors(responses, self.steady)
            )
        floor = None
        if self.variation > 1e-9:
            floor = self.deviance - responses.deviance(self.steady)
            lower, upper = ([bound + floor for bound in side] for side in (lower, upper))
        below, above = oracle.polynomials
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
        responses, correction = self.oracle.responses, self.oracle.correction
        if responses.options == 2:
            calibration = gap.calibration_p(responses, self.given, self._dispersion)
            return gap.joint_p(self._pairs[1], calibration)
        if self.squares is not None:
            pairs = self.distance[0].p_above_zero()
        elif correction:  # only an excess in the direction that the change cannot cause counts
            excess = gap.excess_agreement(responses, self.given)
            pairs = (excess * np.copysign(1, correction.value)).p_above_zero()
        else:
            pairs = gap.excess_agreement(responses, self.given).p_not_zero()
        return gap.joint_p(pairs, self.gap_bounds.lower[0].p_above_zero())

    @property
    def beats_oracle(self) -> bool:
        """Whether it does better than any model of the stimulus could, beyond doubt."""
        if self.oracle.responses.options == 2 and self._pairs[0] < ndtri(BEYOND_DOUBT):
            return True
        return self.gap_bounds.upper[0].interval(BEYOND_DOUBT).high < 0

    def _corrected(self, distance: Mean) -> Mean:
        if self.oracle.change and self._follows_change is not None:
            return distance + self.oracle.change.correction(given=self._follows_change)
        return self.oracle.corrected(distance)

    @property
    def _dispersion(self) -> float:
        """The factor by which dependent responses inflate the test of calibration.

        History in a fixed order moves all the passes of a stimulus alike. The factor is then at
        least the observed variance of the stimuli's totals over their binomial variance.
        """
        oracle, responses = self.oracle, self.oracle.responses
        if not (oracle.change and oracle.change.history):
            return oracle.dispersion
        totals = responses.sum(variance.residuals(responses, self.given))
        binomial = self.given @ (1 - self.given)
        return max(oracle.dispersion, float(totals @ totals / max(binomial, 1e-12)))

    @cached_property
    def _cost_of_variation(self) -> Mean | None:
        """What the predictions lose by varying between passes, if it is clearly over 0."""
        if self._follows_change is None:
            return None
        cost = variance.cost_of_variation(self.oracle.responses, self.given)
        return cost if cost.p_above_zero() < 0.05 else None

    @property
    def _follows_change(self) -> np.ndarray | None:
        """The predictions, if they vary between passes and so may take up some of the change."""
        return self.given if self.oracle.responses.options == 2 and self.variation > 1e-9 else None

    @cached_property
    def _pairs(self) -> tuple[float, float]:
        """For two options, the z and the one-sided p of the test of pairs.

        The statistic's moments are known exactly unless it needs a correction. Then they are
        estimated from the stimuli.
        """
        if self._cost_of_variation:
            distance = self.distance[0]
            return distance.value / distance.error, distance.p_above_zero()
        responses, change = self.oracle.responses, self.oracle.change
        terms = gap.pair_terms(responses, self.given)
        if not change:
            totals = terms.sum(1)
            return totals[0] / np.sqrt(max(totals[1], 1e-30)), float(gap.pairs_p(totals))
        # The terms are sums over unordered pairs and one option. The correction is a weighted mean.
        weights = responses.repeat_weights
        inverse = (responses.passes > 1) / np.maximum(weights, 1e-300)
        scale = responses.pairs / 4 / responses.average(gap.OFFSET + self.given - self.given**2)
        correction = change.correction(scale * inverse, self._follows_change)
        statistic = Mean.of(terms[0] * inverse, weights) + replace(correction, within=None)
        return statistic.value / statistic.error, statistic.p_above_zero()
