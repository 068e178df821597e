"""All that one observer's responses say about the oracle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitlimits.intervals import Interval
from fitlimits.oracle.beta import SIZE_RANGE, BetaEstimate, BetaPosterior, posterior
from fitlimits.oracle.consistency import deviance_bounds
from fitlimits.oracle.counts import Counts
from fitlimits.scoring import variance
from fitlimits.scoring.agreement import mean_agreement
from fitlimits.scoring.change import Change
from fitlimits.scoring.means import Mean
from fitlimits.scoring.polynomials import polynomial_bounds
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.sharp import SharpBounds
from fitlimits.scoring.strata import (
    combined_beta,
    stratified_bounds,
    stratified_sharp_bounds,
    stratify,
)


@dataclass(frozen=True)
class Oracle:
    """The oracle of some responses, of which some are repeats. Deviances are on one trial.

    With a `change`, all but the paper's two methods, `consistency_bounds` and `beta`, are corrected
    for it. The oracle then knows each stimulus's μ averaged over time and history.
    """

    responses: Responses
    change: Change | None = None

    @cached_property
    def estimate(self) -> float:
        """The best single number: the beta estimate, kept inside the sharp bounds.

        With over two options it is the midpoint of the bounds.
        """
        bounds = self.bounds
        if self.responses.options > 2:
            return (bounds.lower + bounds.upper) / 2
        beta = self.beta.deviance + np.mean(self._shifts(self.correction))
        return float(np.clip(beta, bounds.lower, bounds.upper))

    @cached_property
    def bounds(self) -> SharpBounds:
        """The tightest bounds that assume nothing about μ, and their 95% interval."""
        responses, (down, up) = self.responses, self._shifts(self.correction)
        down, forgone = min(down, 0), max(down, 0)  # see `corrected_polynomials`
        if responses.options == 2 and not responses.fixed and responses.rater is None:
            sharp = stratified_sharp_bounds(self.strata)
            if not self.change:
                return sharp
            lower, upper, (low, high) = sharp.lower + down, sharp.upper + up, sharp.interval
            low, high = low + down, high + up
        else:
            below, above = self.polynomials
            low, high = below.interval().low, above.interval().high
            lower, upper = below.value, above.value
        if responses.options > 2:
            least, most = self.consistency_bounds
            lower, upper = max(lower, least + down), min(upper, most + up)
            if responses.passes.max() == 2:  # then consistency is all that the polynomials see
                agreement = self.corrected(self._agreement).interval()
                (_, most), (least, _) = (deviance_bounds(c, responses.options) for c in agreement)
                low, high = max(low, least - forgone), min(high, most)
        low, lower, upper, high = np.sort([low, lower, upper, high]).clip(0, responses.chance)
        return SharpBounds(lower, upper, Interval(low, high))

    @cached_property
    def polynomials(self) -> tuple[Mean, Mean]:
        """A lower and an upper bound that are means over stimuli, to pair with a model's."""
        return self.corrected_polynomials(self.correction)

    def corrected_polynomials(self, correction: Mean | None) -> tuple[Mean, Mean]:
        """Return the `polynomials` under this correction of the agreement.

        The lower one never rises: what close trials share may be real, if like stimuli were shown
        together, and the responses cannot tell that from a drift.
        """
        below, above = self._polynomials
        if correction is None or correction.value == 0:
            return below, above
        down, up = (correction * (shift / correction.value) for shift in self._shifts(correction))
        return below + down if down.value < 0 else below, above + up

    @cached_property
    def _polynomials(self) -> tuple[Mean, Mean]:
        return polynomial_bounds(self.responses)

    @cached_property
    def consistency_bounds(self) -> Interval:
        """The paper's bounds, which follow from consistency alone."""
        if self.responses.options == 2:
            return stratified_bounds(self.strata)
        return deviance_bounds(self._agreement.value, self.responses.options)

    @cached_property
    def beta(self) -> BetaEstimate:
        """For two options, the paper's estimate, which takes μ to have a beta distribution."""
        responses, population = self.responses, combined_beta(self._posteriors)
        if not responses.fixed:
            return population

        def influence(stimuli: np.ndarray, positives: np.ndarray) -> np.ndarray:
            passes, values = responses.passes[stimuli], np.zeros(len(stimuli))
            for stratum in self._posteriors:
                held = np.isin(passes, stratum.counts.passes)
                values[held] = stratum.influence(passes[held], positives[held])
            return values

        stimulus, option, _, _ = responses.tallies
        values = influence(np.arange(len(responses.passes)), responses.positives)
        mean = responses.mean(
            values, responses.trial_weights, lambda count: option * influence(stimulus, count)
        )
        mean = replace(mean, value=self._beta_value(self._posteriors))
        interval = Interval(*np.clip(mean.interval(), 0, responses.chance))
        return replace(population, deviance=mean.value, interval=interval)

    def beta_within(self, size_range: tuple[float, float]) -> float:
        """Return the beta estimate under another range for a + b."""
        return self._beta_value([posterior(stratum, size_range) for stratum in self.strata])

    @cached_property
    def strata(self) -> list[Counts]:
        """For two options, the counts in strata of like passes. Most designs need only one."""
        return stratify(self.responses.counts)

    @cached_property
    def raw_variance(self) -> Mean:
        """Var(μ), summed over the options, if the passes share nothing but the stimulus."""
        return variance.explainable_variance(self.responses)

    @cached_property
    def variance(self) -> Mean:
        """Var(μ), summed over the options."""
        return self.corrected(self.raw_variance)

    @cached_property
    def margin(self) -> float:
        """The standard errors by which the variance of μ is clearly more than negligible."""
        return variance.explainable_margin(self.responses, self.variance, self.correction)

    @property
    def explainable(self) -> bool:
        """Whether there is enough to explain for a share to mean something."""
        return self.margin > 0

    @cached_property
    def shared(self) -> np.ndarray | None:
        """What the passes share besides the stimulus, as `Change.shared` gives it."""
        return self.change.shared() if self.change else None

    @cached_property
    def correction(self) -> Mean | None:
        """What to add to the passes' agreement for that, if their time is known."""
        return (
            self.change.correction(self.shared) if self.change and self.shared is not None else None
        )

    def corrected(self, mean: Mean) -> Mean:
        """Correct a mean agreement or squared distance."""
        return mean + self.correction if self.correction else mean

    def _shifts(self, correction: Mean | None) -> tuple[float, float]:
        """Return how a correction moves a lower and an upper bound: as it does the paper's."""
        if not correction:
            return 0.0, 0.0
        observed, options = self._agreement.value, self.responses.options
        before = deviance_bounds(observed, options)
        after = deviance_bounds(observed + correction.value, options)
        return after.low - before.low, after.high - before.high

    def _beta_value(self, posteriors: Sequence[BetaPosterior]) -> float:
        fixed = self.responses.fixed
        totals = [p.counts.trials * p.weights @ p.deviances(fixed) for p in posteriors]
        return float(sum(totals)) / self.responses.trials

    @cached_property
    def _posteriors(self) -> list[BetaPosterior]:
        return [posterior(stratum, SIZE_RANGE) for stratum in self.strata]

    @cached_property
    def _agreement(self) -> Mean:
        return mean_agreement(self.responses, self.responses.repeat_weights)
