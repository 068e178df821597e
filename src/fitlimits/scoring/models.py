"""A model beside one observer's oracle: the means from which its verdicts follow."""

from dataclasses import replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from fitlimits.intervals import Z95, Interval
from fitlimits.scoring import gap, levels, pairs, variance
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.means import Mean, selected_p
from fitlimits.scoring.verdicts import Verdicts


class Score(Verdicts):
    """One model's verdicts. Its own predictions allow for any learning that they show.

    Args:
        oracle: That of the responses.
        given: The probability, above 0, that the model gave to the option in each of their rows.
        squares: If its whole output is known, the sum of its squared probabilities of all the
            options. Like `given` it has shape (rows,). Two options do not need it.

    Attributes:
        variation: The most by which a prediction differs from the mean over its stimulus's passes.
    """

    def __init__(self, oracle: Oracle, given: np.ndarray, squares: np.ndarray | None = None):
        responses, change, two = oracle.responses, oracle.change, oracle.responses.options == 2
        self.oracle, self.oracles, self.given = oracle, [oracle], given
        self.explainable, self.passed = oracle.margin > 0, (oracle.variance, oracle.margin)
        self.deviance = self.repeat_deviance = responses.deviance(given)
        self._raw_variance, balance = oracle.raw_variance, None
        if responses.passes.min() == 1:
            self.repeat_deviance = responses.deviance(given, responses.repeat_weights)
            if (certainty := given**2 + (1 - given) ** 2 if two else squares) is not None:
                balance = variance.balance(responses, certainty)
                self._raw_variance = variance.explainable_variance(responses, balance)
        self.chance = responses.chance - self.deviance * 0  # as a `Mean` without any error

        # What the passes share: as the model's mean predictions show it, and in its own residuals.
        steady = gap.steady_predictions(responses, given)
        self.variation = float(np.abs(given - steady).max())
        varies, shared = self.variation > 1e-9, oracle.shared
        if change and two and np.ptp(np.where(responses.option, steady, 1 - steady)) > 1e-9:
            shared = change.shared(steady)
        elif shared is not None and not two:
            shared = shared * variance.unevenness(responses, steady)
        own = change.shared(given) if change and two and varies else shared
        self._test = test = pairs.PairsTest(oracle, given, own) if two else None
        self._correction = oracle.correction_for(shared)
        self.polynomials = oracle.corrected_polynomials(self._correction)

        apart = variance.distances(responses, given, squares)
        least = apart.mean(apart.least, balance)
        cost = variance.cost_of_variation(responses, given) if two and varies else None
        cost = cost if cost and cost.p_above_zero() < 0.05 else None
        least += cost
        self._raw = least, least if apart.most is apart.least else apart.mean(apart.most)
        attenuation = test.attenuation if test else 1.0
        correction = oracle.correction_for(own) if varies else self._correction
        least = (least + correction) * (1 / attenuation)
        self.distance = least, least if two or squares is not None else self._raw[1] + correction
        self.variance = self._raw_variance + self._correction + least * (1 - attenuation)
        apart = variance.distances(responses, steady, squares) if varies else apart
        self.gap_bounds = self._gap_bounds(apart, steady, shared)

        if test:
            z, p = (least.value / least.error, least.p_above_zero()) if cost else test.z_and_p
            self.gap_p = gap.joint_p(p, test.calibration_p)
        else:
            z, p = 0.0, least.p_above_zero()
            if squares is None:
                scale = responses.average(1 / (given + pairs.OFFSET))
                excess = pairs.excess_agreement(responses, given)
                net = excess + oracle.correction_for(own, scale)  # which may take off real likeness
                under = max(net, excess, key=lambda mean: mean.value) * -1
                p = 2 * min(net.p_above_zero(), under.p_above_zero())
            self.gap_p = gap.joint_p(p, self.gap_bounds.lower[0].p_above_zero())
        # Pairs of different raters err apart, as far as those differ. The distance allows for that.
        self.pairs_z = z if responses.rater is None else max(z, -ndtri(least.p_above_zero()))
        self._pairs_p = p

    def less(self, other: Self) -> Mean:
        """Return this model's deviance less the other's, paired by stimulus.

        The bolder model wins on every trial until a rare response costs it dearly. So the error
        allows for up to two such responses, as far as the more cautious model expects them.
        """
        responses, (a, b) = self.oracle.responses, (self.given, other.given)
        not_a, not_b = np.maximum(1 - a, 1e-15), np.maximum(1 - b, 1e-15)
        costs = ((np.log(a / not_a) - np.log(b / not_b)) * (2 / responses.trials)) ** 2
        expected = responses.counted(np.maximum(np.minimum(a, not_a), np.minimum(b, not_b)) * costs)
        unseen = min(expected.sum(), 2 * expected @ costs / (expected.sum() + 1e-300))
        return replace(self.deviance - other.deviance, unseen=float(np.sqrt(unseen)))

    @property
    def variance_share_interval(self) -> Interval | None:
        interval = self._share_of(self.distance, self.variance)
        if interval and self._correction and self._correction.value < 0:
            # What was taken for a drift may be real, so the interval covers that share too.
            raw = self._share_of(self._raw, self._raw_variance)
            interval = raw and Interval(min(interval.low, raw.low), max(interval.high, raw.high))
        if not interval or not self._test:
            return interval
        # At a share of 1 the spread is known exactly, rare outcomes included. So the test of the
        # pairs has the last word on whether 1 is inside.
        low, high = interval.low, interval.high + self._test.allowance / self.variance.value
        z, least = -ndtri(self._pairs_p), self.distance[0]
        luck, margin = self.oracle.variance, self.oracle.margin
        if z <= Z95 or selected_p(z, least.correlation(luck), margin) >= 0.05:
            high = max(high, 1.0)
        elif least.value > 0:
            high = min(high, float(np.nextafter(1, 0)))
        return Interval(min(low, 1.0) if self.pairs_z > -Z95 else low, high)

    def _share_of(self, distance: tuple[Mean, ...], whole: Mean) -> Interval | None:
        responses = self.oracle.responses
        if levels.are_levels(responses) and self.explainable and whole.value > 0:
            values = distance[0].value, whole.value
            return levels.share_interval(responses, self._correction, self.given, *values)
        return super()._share_of(distance, whole)

    def _gap_bounds(
        self, apart: variance.Distances, steady: np.ndarray, shared: np.ndarray | None
    ) -> gap.GapBounds:
        """Bound the gap, 2·KL(μ‖p).

        The deviance less the bounds on the oracle suits a poor model. For a good one, multiples of
        the squared distance do better. They hold for one p a stimulus, so they get the `steady`
        predictions, which are so far `apart` from μ, and the floor makes up the difference.
        """
        oracle, responses = self.oracle, self.oracle.responses
        if responses.options > 2:  # Pinsker's inequality needs no p, and has no counterpart above
            lower, upper = (apart.mean(apart.least) + self._correction) * 2, []
        else:
            least, most = gap.divergence_factors(responses, steady)
            lower = apart.mean(apart.least, least) + oracle.correction_for(shared, least)
            raw = apart.mean(apart.least, most)  # which holds if what is shared is real
            upper = [max(raw, raw + oracle.correction_for(shared, most), key=lambda m: m.value)]
        floor = self.deviance - responses.deviance(steady) if self.variation > 1e-9 else None
        most_gap, least_gap = (self.repeat_deviance - bound for bound in self.polynomials)
        upper = [most_gap, *(bound + floor for bound in upper)]
        return gap.GapBounds([least_gap, lower + floor], upper, floor)
