"""All that one observer's responses say about the oracle, and about a model beside it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from fitlimits.intervals import Z95
from fitlimits.oracle import gap, variance
from fitlimits.oracle.beta import SIZE_RANGE, BetaEstimate, Posterior, posterior
from fitlimits.oracle.consistency import deviance_bounds, mean_agreement
from fitlimits.oracle.counts import Counts
from fitlimits.oracle.estimates import Estimate, selected_p
from fitlimits.oracle.polynomials import polynomial_bounds
from fitlimits.oracle.responses import Responses
from fitlimits.oracle.share import beta_mean, beta_value, share_interval
from fitlimits.oracle.sharp import SharpBounds
from fitlimits.oracle.strata import (
    combined_beta,
    stratified_bounds,
    stratified_sharp_bounds,
    stratify,
)

Range = tuple[float, float]
BEYOND_DOUBT = 0.001


@dataclass(frozen=True)
class Oracle:
    """The oracle of some responses, of which some are repeats. Deviances are on one trial."""

    responses: Responses

    @cached_property
    def strata(self) -> list[Counts]:
        """For two options, the counts in strata of like passes. Most designs need only one."""
        return stratify(self.responses.counts)

    @cached_property
    def polynomials(self) -> tuple[Estimate, Estimate]:
        return polynomial_bounds(self.responses)

    @cached_property
    def consistency_bounds(self) -> Range:
        """The paper's bounds, which follow from consistency alone."""
        if self.responses.options == 2:
            return stratified_bounds(self.strata)
        return deviance_bounds(self._agreement.value, self.responses.options)

    @cached_property
    def bounds(self) -> SharpBounds:
        """The tightest bounds that assume nothing about μ, and their 95% interval."""
        responses = self.responses
        if responses.options == 2 and not responses.fixed:
            return stratified_sharp_bounds(self.strata)
        below, above = self.polynomials
        low, high = below.interval()[0], above.interval()[1]
        lower, upper = below.value, above.value
        if responses.options > 2:
            least, most = self.consistency_bounds
            lower, upper = max(lower, least), min(upper, most)
            if responses.passes.max() == 2:  # then consistency is all that the polynomials see
                ends = (deviance_bounds(c, responses.options) for c in self._agreement.interval())
                (_, most), (least, _) = ends
                low, high = max(low, least), min(high, most)
        low, lower, upper, high = np.sort([low, lower, upper, high]).clip(0, responses.chance)
        return SharpBounds(lower, upper, (low, high))

    @cached_property
    def beta(self) -> BetaEstimate:
        """For two options, the estimate if μ follows a beta law."""
        population = combined_beta(self._posteriors)
        if not self.responses.fixed:
            return population
        low, high = np.clip(self.beta_mean.interval(), 0, self.responses.chance)
        return replace(population, deviance=self.beta_mean.value, interval=(low, high))

    @cached_property
    def beta_mean(self) -> Estimate:
        return beta_mean(self.responses, self._posteriors)

    def beta_within(self, size_range: Range) -> float:
        """Return the beta estimate under another range for a + b."""
        return beta_value(self.responses, [posterior(s, size_range) for s in self.strata])

    @cached_property
    def variance(self) -> Estimate:
        """Var(μ), summed over the options."""
        return variance.explainable_variance(self.responses)

    @cached_property
    def margin(self) -> float:
        return variance.explainable_margin(self.responses, self.variance)

    @property
    def explainable(self) -> bool:
        """Whether there is enough to explain for a share to mean something."""
        return self.margin > 0

    @cached_property
    def _posteriors(self) -> list[Posterior]:
        return [posterior(stratum, SIZE_RANGE) for stratum in self.strata]

    @cached_property
    def _agreement(self) -> Estimate:
        return mean_agreement(self.responses, self.responses.repeat_weights)


@dataclass(frozen=True)
class Score:
    """A model beside the oracle. Deviances are on one trial, and what is undefined is None.

    `given` is the chance, above 0, that the model gave to the option in each row of the responses.
    """

    oracle: Oracle
    given: np.ndarray

    @cached_property
    def deviance(self) -> Estimate:
        return self.oracle.responses.deviance(self.given)

    def less(self, other: "Score") -> Estimate:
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
    def distance(self) -> tuple[Estimate, Estimate]:
        """The least and most squared distance from μ. With two options they are the same."""
        distances = variance.distances(self.oracle.responses, self.given)
        least = distances.mean(distances.least)
        return least, least if distances.most is distances.least else distances.mean(distances.most)

    @property
    def variance_share(self) -> float | None:
        least, most = self.distance
        if not self.oracle.explainable or most.value - least.value > 1e-6:
            return None
        return 1 - least.value / self.oracle.variance.value

    @property
    def variance_share_interval(self) -> Range | None:
        oracle, (least, most) = self.oracle, self.distance
        if not oracle.explainable:
            return None
        interval = variance.variance_share_interval(least, most, oracle.variance, oracle.margin)
        if not interval or oracle.responses.options > 2:
            return interval
        # At a share of 1 the spread is known exactly, rare outcomes included. So the test of the
        # pairs has the last word on whether 1 is inside.
        low, high = interval
        if self._pairs_z > -Z95:
            low = min(low, 1.0)
        z = -ndtri(gap.pairs_p(self._pairs))
        p = selected_p(z, least.correlation(oracle.variance), oracle.margin)
        if z <= Z95 or p >= 0.05:
            high = max(high, 1.0)
        elif least.value > 0:
            high = min(high, float(np.nextafter(1, 0)))
        return low, high

    @property
    def share(self) -> float | None:
        oracle, chance = self.oracle, self.oracle.responses.chance
        if not oracle.explainable or oracle.responses.options > 2:
            return None
        return (chance - self.deviance.value) / (chance - oracle.beta.deviance)

    @cached_property
    def share_interval(self) -> Range | None:
        if (share := self.share) is None:
            return None
        oracle, chance = self.oracle, self.oracle.responses.chance
        ends = share_interval(chance, self.deviance, [oracle.beta_mean], oracle.margin)
        return ends and (min(ends[0], share), max(ends[1], share))

    @property
    def share_bounds_interval(self) -> Range | None:
        if not self.oracle.explainable:
            return None
        oracle, chance = self.oracle, self.oracle.responses.chance
        interval = share_interval(chance, self.deviance, oracle.polynomials, oracle.margin)
        ends = [*(interval or ()), *(self.share_interval or ())]  # a beta law is one of the laws
        return interval and (min(ends), max(ends))

    @cached_property
    def gap_bounds(self) -> gap.GapBounds:
        oracle = self.oracle
        return gap.gap_bounds(oracle.responses, self.given, self.deviance, oracle.polynomials)

    @property
    def gap_interval(self) -> Range:
        return self.gap_bounds.interval()

    @property
    def gap_p(self) -> float:
        """The p against "this model is the oracle".

        Passes that err together show structure that the model misses. A second test catches what
        pairs hardly see, such as a rare answer that the model all but rules out.
        """
        responses = self.oracle.responses
        if responses.options == 2:
            pairs, other = float(gap.pairs_p(self._pairs)), gap.calibration_p(responses, self.given)
        else:
            pairs = gap.agreement_p(responses, self.given)
            other = self.gap_bounds.lower[0].p_above_zero()
        return gap.joint_p(pairs, other)

    @property
    def beats_oracle(self) -> bool:
        """Whether it does better than any model of the stimulus could, beyond doubt."""
        if self.oracle.responses.options == 2 and self._pairs_z < ndtri(BEYOND_DOUBT):
            return True
        return self.gap_bounds.upper[0].interval(BEYOND_DOUBT)[1] < 0

    @cached_property
    def _pairs(self) -> np.ndarray:
        return gap.pair_terms(self.oracle.responses, self.given).sum(1)

    @property
    def _pairs_z(self) -> float:
        return float(self._pairs[0] / np.sqrt(max(self._pairs[1], 1e-30)))
