"""All that one observer's responses say about the oracle."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitlimits.intervals import Z95, Interval
from fitlimits.oracle.beta import BetaEstimate, BetaPosterior, posterior
from fitlimits.oracle.consistency import deviance_bounds
from fitlimits.oracle.counts import Counts
from fitlimits.scoring.change import Change
from fitlimits.scoring.means import Mean
from fitlimits.scoring.polynomials import polynomial_bounds
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.sharp import SharpBounds, sharp_bounds
from fitlimits.scoring.variance import explainable_margin, explainable_variance


@dataclass(frozen=True)
class Oracle:
    """The oracle of some responses, of which some are repeats. Deviances are on one trial.

    With a `change`, all but the paper's two methods, `consistency_bounds` and `beta`, are corrected
    for it. The oracle then knows each stimulus's μ averaged over time and history.
    `unpaired` is the share of trials that time-outs left alone, whose deviance may be anything.
    """

    responses: Responses
    change: Change | None = None
    unpaired: float = 0.0

    @cached_property
    def consistency(self) -> Mean:
        """The share of pairs of passes that agree, as a mean over the repeated stimuli."""
        repeated = self.responses.passes > 1
        return self.responses.mean_agreement(repeated / repeated.sum())

    @cached_property
    def estimate(self) -> float:
        """The best single number: the beta estimate, kept inside the sharp bounds.

        With over two options it is the midpoint of the bounds.
        """
        lower, upper, _ = self.bounds
        if self.responses.options > 2:
            return (lower + upper) / 2
        beta = self.beta.deviance + np.mean(self._shifts(self.correction))
        return float(np.clip(beta, lower, upper))

    @cached_property
    def bounds(self) -> SharpBounds:
        """The tightest bounds that assume nothing about μ, and their 95% interval."""
        responses, (down, up) = self.responses, self._shifts(self.correction)
        down, forgone = min(down, 0), max(down, 0)  # see `corrected_polynomials`
        if responses.options == 2 and self._is_one_sample and responses.rater is None:
            lower, upper, (low, high) = sharp_bounds(responses.counts)
            error = 2 * Z95 * self.correction.error if self.correction else 0
            low, high = lower - np.hypot(lower - low, error), upper + np.hypot(high - upper, error)
            low, lower, upper, high = low + down, lower + down, upper + up, high + up
        else:
            below, above = self.polynomials
            low, high = below.interval().low, above.interval().high
            lower, upper = below.value, above.value
        if responses.options > 2:
            least, most = self.consistency_bounds
            lower, upper = max(lower, least + down), min(upper, most + up)
            if responses.passes.max() == 2:  # then consistency is all that the polynomials see
                agreement = (self._agreement + self.correction).interval()
                (_, most), (least, _) = (deviance_bounds(c, responses.options) for c in agreement)
                low, high = max(low, least - forgone), min(high, most)
        ends = np.sort([low, lower, upper, high]).clip(0, responses.chance)
        extremes = np.repeat([0, responses.chance], 2)
        low, lower, upper, high = ends + self.unpaired * (extremes - ends)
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
        """The paper's bounds, which follow from consistency alone, as a mean over the trials."""
        return deviance_bounds(self._agreement.value, self.responses.options)

    @cached_property
    def beta(self) -> BetaEstimate:
        """For two options, the paper's estimate, which takes μ to have a beta distribution.

        Unless the stimuli are one sample, it is the mean over trials of each one's own posterior.
        Those with fewer passes than the mean, and those with more, then get a distribution each.
        """
        responses, passes = self.responses, self.responses.passes
        if self._is_one_sample:
            return self.belief.estimate()
        more = passes > passes[passes > 1].mean()
        first, *others = (self._own_beta(held) for held in (~more, more) if held.any())
        mean = replace(sum(others, first), unseen=self.polynomials[1].unseen)
        return BetaEstimate(mean.value, Interval(*np.clip(mean.interval(), 0, responses.chance)))

    @cached_property
    def belief(self) -> BetaPosterior:
        return posterior(self.responses.counts)

    def _own_beta(self, held: np.ndarray) -> Mean:
        """Return what the stimuli that are `held` add to the beta estimate."""
        responses, passes = self.responses, self.responses.passes
        counts = Counts.tally(passes[held], responses.positives[held])
        belief = self.belief if held.all() else posterior(counts)
        (stimulus, option, _, _), weights = responses.tallies, responses.trial_weights
        mean = responses.mean(
            held * belief.influence(passes, responses.positives),
            weights,
            lambda count: held[stimulus] * option * belief.influence(passes[stimulus], count),
        )
        return replace(mean, value=float(belief.weights @ belief.own_deviances * (weights @ held)))

    @cached_property
    def raw_variance(self) -> Mean:
        """Var(μ), summed over the options, if the passes share nothing but the stimulus."""
        return explainable_variance(self.responses)

    @cached_property
    def variance(self) -> Mean:
        """Var(μ), less whatever else the passes share."""
        return self.raw_variance + self.correction

    @cached_property
    def margin(self) -> float:
        """The standard errors by which the variance of μ is clearly more than negligible."""
        return explainable_margin(self.responses, self.variance, self.correction)

    @cached_property
    def shared(self) -> np.ndarray | None:
        """What the passes share besides the stimulus, as `Change.shared` gives it."""
        return self.change.shared() if self.change else None

    @cached_property
    def correction(self) -> Mean | None:
        """What to add to the passes' agreement for that, if their time is known."""
        return self.correction_for(self.shared)

    def correction_for(
        self, shared: np.ndarray | None, scale: np.ndarray | None = None
    ) -> Mean | None:
        """Return `Change.correction`, or None if the time is unknown."""
        return self.change.correction(shared, scale) if self.change and shared is not None else None

    def _shifts(self, correction: Mean | None) -> tuple[float, float]:
        """Return how a correction moves a lower and an upper bound: as it may the paper's."""
        agreement = self._agreement.value + (correction.value if correction else 0)
        before, after = self.consistency_bounds, deviance_bounds(agreement, self.responses.options)
        moves = after.low - before.low, after.high - before.high
        return min(moves), max(moves)

    @property
    def _is_one_sample(self) -> bool:
        """Whether one distribution of μ describes every trial. Unequal passes may follow μ."""
        passes = self.responses.passes
        return not self.responses.fixed and np.ptp(passes[passes > 1]) == 0

    @cached_property
    def _agreement(self) -> Mean:
        return self.responses.mean_agreement(self.responses.repeat_weights)
