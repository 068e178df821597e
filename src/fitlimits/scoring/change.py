"""Correct for an observer whose probabilities change with time, or with the response before.

Let pass a of a stimulus have the probability μ + d_a, where μ is the mean over time and history.
Two passes then agree more often than independent ones by Σ E[d_a·d_b], summed over the options. For
a shift or learning between passes that is negative. For history it is positive if the passes came
in the same order. Every squared distance from μ is off by the same amount.

The d are estimated by linear regression with a fixed effect for each stimulus, so that no
difference between stimuli can pass for a change. The regressors are functions of time, and the
response before, each times a polynomial in a model's prediction.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from fitlimits.scoring.means import Mean
from fitlimits.scoring.order import history_p, pass_numbers
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.variance import explainable_variance

LEVEL = 0.01  # a change is corrected for if its test has a p under this
HISTORY_LEVEL = 0.1  # more lenient, since history that goes unnoticed can reject a true model
FEW_REPEATS, FEW_REPEATS_LEVEL = 100, 0.4  # with so few, the test of history has little power
UNSEEN_GAIN = 1.5  # see `Change._unseen_share`
MAX_OPTIONS = 20  # only so many of the commonest options are looked at
SAME_ORDER = 0.1  # history matters if this share of repeats follows the same stimulus again


@dataclass(frozen=True)
class Change:
    """The tests for a change in some responses, and the correction for it.

    Attributes:
        responses: One row for each trial.
        time: Each row's time, with shape (rows,).
        models: For each model, the probability that it has given to each row's option.
        drift: Whether the correction allows for time.
        history: Whether it allows for the response before.
    """

    responses: Responses
    time: np.ndarray
    models: Sequence[np.ndarray] = ()
    drift: bool = True
    history: bool = True

    @cached_property
    def drift_p(self) -> float | None:
        """The p against responses that do not depend on time, or None if nothing can be tested.

        It is a score test, with the covariance that shuffling each stimulus's responses among its
        passes would give. For two passes and no model it is McNemar's test.
        """
        responses, statistic, freedom = self.responses, 0.0, 0
        for option in self._options:
            centred = self._centred(responses.option == option)
            spread = responses.sum(centred**2) / np.maximum(responses.passes - 1, 1)
            design = self._centred(self._design(option, self._clocks, 1))
            variances, axes = np.linalg.eigh((design * spread[responses.stimulus]) @ design.T)
            kept = variances > 1e-9 * (1 + variances.max(initial=0))
            statistic += ((design @ centred @ axes[:, kept]) ** 2 / variances[kept]).sum()
            freedom += kept.sum()
        # The options' shares add up to 1, which takes away one option's degrees of freedom.
        scale = 1 - 1 / len(self._options) if responses.options > 2 else 1
        return float(chdtrc(scale * freedom, scale * statistic)) if scale * freedom else None

    @cached_property
    def history_p(self) -> float | None:
        """The p against history that passes for stimulus; None if the passes' orders differ."""
        responses, order = self.responses, self._order
        now, before = responses.stimulus[order[1:]], responses.stimulus[order[:-1]]
        usual = np.zeros(len(responses.passes), int)
        usual[now] = before  # any one of each stimulus's predecessors
        again = ((usual[now] == before) & (now != before)).sum() - len(usual)
        repeats = responses.trials - len(usual)
        return history_p(responses, self.time) if again > SAME_ORDER * repeats else None

    @cached_property
    def dispersion(self) -> float:
        """(1 + r) / (1 − r) for the residuals' lag-1 autocorrelation r, if clearly over 0."""
        residuals = self._centred(self.responses.option == self._options[0])[self._order]
        r = residuals[1:] @ residuals[:-1] / (residuals @ residuals + 1e-12)
        return float((1 + r) / (1 - r)) if r * np.sqrt(len(residuals)) > 2.5 else 1.0

    def detected(self, drift: bool = False, history: bool = False) -> "Change | None":
        """Return the correction for what the tests find, or None if they find nothing.

        `drift` and `history` say that other data have shown such a change already.
        """
        drift = self.drift_p is not None and (drift or self.drift_p < LEVEL)
        few = self.responses.trials - len(self.responses.passes) <= FEW_REPEATS
        level = FEW_REPEATS_LEVEL if few else HISTORY_LEVEL
        history = self.history_p is not None and (history or self.history_p < level)
        return replace(self, drift=drift, history=history) if drift or history else None

    def correction(self, scale: np.ndarray | float = 1.0, given: np.ndarray | None = None) -> Mean:
        """Return −Σ E[d_a·d_b], which is to be added to a mean agreement or squared distance.

        Args:
            scale: A factor for each stimulus in the mean over trials, with shape (stimuli,).
            given: The predictions of a model of two options that follows some of the change
                itself. Only what its residuals show is then corrected for.
        """
        weights = self.responses.repeat_weights * scale
        if given is not None:
            residuals = (2 * self.responses.option - 1) * (1 - given)
            return self._total([self._fit(self._design(1, self._causes, 3), residuals)], weights)
        fitted = self._total(self._fits(3), weights)
        if self._predictor is None:
            return fitted
        # This part rests on an assumption, so it counts as a standard error as well.
        assumed = (fitted - self._total(self._fits(0), weights)) * self._unseen_share
        return fitted + replace(assumed, unseen=abs(assumed.value))

    @cached_property
    def _unseen_share(self) -> float:
        """How much of the change the regression misses, over that which it finds.

        A change of sensitivity acts on all of μ, but the regression sees only the part that the
        predictor explains. The variance of μ that is left, over that explained, is the answer if
        the change is linear in μ, as with an instrumental variable. For a gain on the log odds it
        is about twice that, and `UNSEEN_GAIN` lies between the two.
        """
        responses = self.responses
        total = explainable_variance(responses).value
        total += self._total(self._fits(3), responses.repeat_weights).value
        explained = max(self._explained(responses.by_tally(given)) for given in self.models)
        return UNSEEN_GAIN * float(np.clip(total / max(explained, 1e-12) - 1, 0, 1))

    def _fits(self, degree: int) -> Iterator["_Fit"]:
        for option in self._options:
            design = self._design(option, self._causes, degree)
            yield self._fit(design, self.responses.option == option)

    def _fit(self, design: np.ndarray, outcome: np.ndarray) -> "_Fit":
        """Regress `outcome`, of shape (rows,), on `design` within stimuli."""
        passes = self.responses.passes[self.responses.stimulus]
        centred, outcome = self._centred(design), self._centred(outcome)
        solver = np.linalg.pinv(centred @ centred.T, 1e-10, hermitian=True) @ centred
        coefficients = solver @ outcome
        residuals = (outcome - coefficients @ centred) * np.sqrt(passes / np.maximum(passes - 1, 1))
        return _Fit(design, coefficients, solver * residuals)

    def _total(self, fits: Iterator["_Fit"] | Sequence["_Fit"], weights: np.ndarray) -> Mean:
        """Return the weighted mean of −d_a·d_b over pairs of passes, summed over the options."""
        responses, stimulus = self.responses, self.responses.stimulus
        of_pair = weights / responses.pairs
        value, values, errors = 0.0, np.zeros(len(weights)), np.zeros(len(stimulus))
        for design, coefficients, influence in fits:
            sums = np.array([responses.sum(row) for row in design])
            form = (design * of_pair[stimulus]) @ design.T - (sums * of_pair) @ sums.T
            # A quadratic form in estimates is too large by its trace with their covariance.
            value += coefficients @ form @ coefficients - (form * (influence @ influence.T)).sum()
            fitted = coefficients @ design
            values += of_pair * (responses.sum(fitted**2) - (coefficients @ sums) ** 2)
            errors += 2 * coefficients @ form @ influence
        layout = responses.mean(0 * weights, responses.repeat_weights, np.zeros_like, errors)
        deflated = errors * np.sqrt(1 - 1 / responses.passes)[stimulus]
        between = responses.sum(deflated) + values - responses.repeat_weights * values.sum()
        return replace(layout, value=value, between=between) * (1 + (responses.options == 2))

    def _design(self, option: int, causes: np.ndarray, degree: int) -> np.ndarray:
        """Multiply each cause by the powers of the predictor: shape (regressors, rows)."""
        if causes is not self._clocks and self.history:
            before = np.zeros(len(self.time))
            before[self._order[1:]] = self.responses.option[self._order[:-1]] == option
            causes = np.vstack([causes, before - before.mean()])
        if self._predictor is None or degree == 0:
            return causes
        x = self._predicted(self._predictor, option)[self.responses.stimulus] - 0.5
        return np.vstack([causes * x**power for power in range(degree + 1)])

    @cached_property
    def _causes(self) -> np.ndarray:
        return self._clocks[: len(self._clocks) * self.drift]

    @cached_property
    def _clocks(self) -> np.ndarray:
        """Up to three powers of time, each with a mean of 0: shape (powers, rows).

        Time is the number of the pass, if the passes come in blocks or next to each other. If they
        are scattered through the session it is the trial's own place, since a drift then brings
        two passes together as often as it parts them.
        """
        responses, passes = self.responses, self.responses.passes[self.responses.stimulus]
        repeated = passes > 1
        numbers = pass_numbers(responses, self.time)
        if len(np.unique(self.time)) < len(self.time):  # passes at one time share their number
            keys = responses.stimulus * (self.time.max() + 1) + self.time
            moment = np.unique(keys, return_inverse=True)[1]
            numbers = (np.bincount(moment, numbers) / np.bincount(moment))[moment]
            return _powers((numbers + 0.5) / passes, repeated, passes.max() - 1)
        place = np.empty(len(passes))
        place[self._order] = np.cumsum(repeated[self._order]) / repeated.sum()
        number = (numbers + 0.5) / passes
        # In blocks the two differ by a uniform part of a block; when scattered, by over twice that.
        scattered = ((place - number) ** 2 * passes**2)[repeated].mean() > 1.5 / 12
        apart = self._centred(place)[repeated].var() > 0.25 * number[repeated].var()
        if scattered and apart:
            return _powers(place, repeated, 3)
        return _powers(number, repeated, passes.max() - 1)

    @cached_property
    def _order(self) -> np.ndarray:
        return np.argsort(self.time, kind="stable")

    @cached_property
    def _options(self) -> np.ndarray:
        rates = self.responses.rates
        common = np.argsort(-rates)[:MAX_OPTIONS]
        return np.array([1]) if len(rates) == 2 else common[rates[common] > 0]

    @cached_property
    def _predictor(self) -> np.ndarray | None:
        """The model that best follows the stimuli's mean responses, as a prediction a tally."""
        tallies = [self.responses.by_tally(given) for given in self.models]
        return max(tallies, key=self._explained, default=None)

    def _predicted(self, by_tally: np.ndarray, option: int) -> np.ndarray:
        """Return the prediction of one option for each stimulus.

        The options that a stimulus never got share equally what the others leave. Which those are
        does not depend on the order of its responses.
        """
        stimulus, options, _, _ = self.responses.tallies
        others = np.maximum(self.responses.options - np.bincount(stimulus), 1)
        predicted = (1 - np.bincount(stimulus, by_tally)) / others
        predicted[stimulus[options == option]] = by_tally[options == option]
        return predicted

    def _explained(self, by_tally: np.ndarray) -> float:
        """Return the variance of μ, summed over options, that a line in the prediction explains."""
        responses, total = self.responses, 0.0
        weights = responses.repeat_weights
        for option in self._options:
            x = self._predicted(by_tally, option)
            x -= weights @ x
            covariance = weights @ (x * responses.average(responses.option == option))
            total += covariance**2 / (weights @ x**2 + 1e-12)
        return total * (1 + (responses.options == 2))

    def _centred(self, values: np.ndarray) -> np.ndarray:
        """Subtract each stimulus's mean along the last axis, which runs over the rows."""
        if values.ndim == 2:
            return np.array([self._centred(row) for row in values])
        return values - self.responses.average(values)[self.responses.stimulus]


class _Fit(NamedTuple):
    """A regression. `design` and each row's `influence` on the coefficients: (regressors, rows)."""

    design: np.ndarray
    coefficients: np.ndarray
    influence: np.ndarray


def _powers(time: np.ndarray, repeated: np.ndarray, most: int) -> np.ndarray:
    powers = np.array([(time - 0.5) ** power for power in range(1, min(most, 3) + 1)])
    return powers - powers[:, repeated].mean(1, keepdims=True)
