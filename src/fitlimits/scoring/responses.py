"""Responses with two or more options, and means over their stimuli."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from fitlimits.oracle.counts import Counts
from fitlimits.scoring.means import Clusters, Mean

COMMON = 20  # only so many of the commonest options are followed through time


class Tallies(NamedTuple):
    """How often each stimulus got each option: a sparse table, sorted by stimulus.

    The first three arrays have shape (tallies,). `of_row` gives each response row its tally.
    """

    stimulus: np.ndarray
    option: np.ndarray
    count: np.ndarray  # type: ignore[assignment]
    of_row: np.ndarray


@dataclass(frozen=True)
class Responses:
    """Rows that each say: this `stimulus` got this `option`, `count` times.

    The three arrays have shape (rows,). Elsewhere, `given` is an array of the same shape, with the
    probability that a model gave to each row's option.

    Attributes:
        stimulus: Numbers from 0, with none skipped.
        option: Numbers from 0. Of two options, 1 is the positive one.
        count: Whole numbers from 1.
        options: How many options the observer had.
        fixed: Whether the stimuli are the whole design, and not a sample.
        rater: Who gave each row's answer, as a number from 0, if the raters are a sample.
    """

    stimulus: np.ndarray
    option: np.ndarray
    count: np.ndarray
    options: int = 2
    fixed: bool = False
    rater: np.ndarray | None = None

    @classmethod
    def from_table(cls, table: np.ndarray, fixed: bool = False) -> Self:
        """Read counts with one row for each stimulus and one column for each option."""
        stimulus, option = np.nonzero(table)
        return cls(stimulus, option, table[stimulus, option], table.shape[1], fixed)

    def subset(self, count: np.ndarray) -> Self:
        """Keep `count` of each row's responses. Rows and stimuli with none left are dropped."""
        kept = count > 0
        numbers = np.cumsum(self.sum(count) > 0) - 1
        stimulus = numbers[self.stimulus[kept]]
        option, rater = self.option[kept], None if self.rater is None else self.rater[kept]
        return replace(self, stimulus=stimulus, option=option, count=count[kept], rater=rater)

    @cached_property
    def passes(self) -> np.ndarray:
        """How often each stimulus was answered."""
        return self.sum(self.count).astype(int)

    @cached_property
    def positives(self) -> np.ndarray:
        """How often each stimulus got option 1."""
        return self.sum(self.count * (self.option == 1)).astype(int)

    @cached_property
    def sign(self) -> np.ndarray:
        """For two options, +1 in each row with option 1 and −1 in the others."""
        return 2.0 * self.option - 1

    @cached_property
    def trials(self) -> int:
        return int(self.count.sum())

    @cached_property
    def counts(self) -> Counts:
        return Counts.tally(self.passes, self.positives)

    @cached_property
    def rates(self) -> np.ndarray:
        """The share of all trials that each option got."""
        return np.bincount(self.option, self.count, self.options) / self.trials

    @cached_property
    def common(self) -> np.ndarray:
        """The commonest options that were given; of two, only the positive one."""
        common = np.argsort(-self.rates)[:COMMON]
        return np.array([1]) if self.options == 2 else common[self.rates[common] > 0]

    @property
    def chance(self) -> float:
        """The deviance, on one trial, of a model that finds all options equally likely."""
        return 2 * float(np.log(self.options))

    @cached_property
    def tallies(self) -> Tallies:
        keys, of_row = np.unique(self.stimulus * self.options + self.option, return_inverse=True)
        count = np.bincount(of_row, self.count).astype(int)
        return Tallies(keys // self.options, keys % self.options, count, of_row)

    @cached_property
    def pairs(self) -> np.ndarray:
        """Each stimulus's ordered pairs of passes; 1 if it has none, so that it can divide."""
        return np.maximum(self.passes * (self.passes - 1), 1)

    @cached_property
    def agreement(self) -> np.ndarray:
        """The share of each stimulus's pairs of passes that agree."""
        stimulus, _, count, _ = self.tallies
        return np.bincount(stimulus, count * (count - 1)) / self.pairs

    @cached_property
    def trial_weights(self) -> np.ndarray:
        """Each stimulus's share of the trials."""
        return self.passes / self.trials

    @cached_property
    def repeat_weights(self) -> np.ndarray:
        """Each stimulus's weight in a mean that needs repeats.

        It is its share of the trials. The stimuli that were shown once pass theirs on to the half
        of the others that has the fewest repeats.
        """
        repeated = self.passes > 1
        few = repeated & (self.passes <= np.median(self.passes[repeated]))
        stand_in = few * (~repeated).sum() / self.passes[few].sum()
        return self.trial_weights * (repeated + stand_in)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """Add up one value for each row, by stimulus."""
        return np.bincount(self.stimulus, values)

    def counted(self, values: np.ndarray) -> np.ndarray:
        """Multiply one value for each row by its count."""
        return values if self.trials == len(values) else self.count * values

    def average(self, values: np.ndarray) -> np.ndarray:
        """Average one value for each row over each stimulus's passes."""
        return self.sum(self.counted(values)) / self.passes

    def centred(self, values: np.ndarray) -> np.ndarray:
        """Subtract its stimulus's average from one value for each row."""
        return values - self.average(values)[self.stimulus]

    def by_tally(self, values: np.ndarray) -> np.ndarray:
        """Average one value for each row, by tally."""
        return np.bincount(self.tallies.of_row, self.counted(values)) / self.tallies.count

    def mean(
        self,
        values: np.ndarray,
        weights: np.ndarray,
        contribution: Callable[[np.ndarray], np.ndarray],
        row_errors: np.ndarray | float = 0.0,
    ) -> Mean:
        """Average one value for each stimulus.

        Args:
            values: The values, with shape (stimuli,).
            weights: `trial_weights` or `repeat_weights`.
            contribution: Given a count for each tally, what each adds to its stimulus's value, up
                to a constant. With fixed stimuli the errors are the changes that come from turning
                one response into another that the stimulus also got (the Efron-Stein inequality).
                Summed by rater, the same changes are the raters' errors.
            row_errors: For fixed stimuli or raters, any further error that each row brings.
        """
        estimate = Mean.of(values, weights)
        if not self.fixed and self.rater is None:
            return estimate
        stimulus, _, count, _ = self.tallies
        source, target, root_weight = self._swaps
        passes, now = self.passes[stimulus], contribution(count)
        fewer = contribution(count - 1) - now
        more = contribution(np.minimum(count + 1, passes)) - now
        change = fewer[source] + more[target]
        if self.rater is not None:
            swapped = np.bincount(source, change * count[target] / passes[source], len(count))
            own = row_errors - self.centred((weights[stimulus] * swapped)[self.tallies.of_row])
            own += (estimate.between / self.passes)[self.stimulus]  # what fellow raters share in
            estimate = replace(estimate, clusters=Clusters(self.rater, own))
        if not self.fixed:
            return estimate
        errors = weights[stimulus[source]] * change * root_weight
        once = estimate.between[self.passes == 1]
        rows = row_errors + np.zeros(len(self.count))
        return replace(estimate, within=np.concatenate([errors, once, rows]))

    def mean_agreement(self, weights: np.ndarray) -> Mean:
        """Average each stimulus's share of agreeing pairs, with `weights` of shape (stimuli,)."""
        pairs = self.pairs[self.tallies.stimulus]
        estimate = self.mean(self.agreement, weights, lambda k: k * (k - 1) / pairs)
        dissent = weights**2 @ (2 / self.passes)  # what one dissenting response would take off
        return replace(estimate, unseen=1.5 * float(dissent))

    def deviance(self, given: np.ndarray, weights: np.ndarray | None = None) -> Mean:
        """Return the deviance on one trial of a model that has `given` these probabilities.

        The stimuli's `weights` are `trial_weights` by default.
        """
        weights = self.trial_weights if weights is None else weights
        losses = -2 * np.log(given)
        if not self.fixed and self.rater is None:
            return Mean.of(self.average(losses), weights)
        usual = self.by_tally(losses)
        deviations = losses - usual[self.tallies.of_row]
        if self.fixed:  # unanimous passes show no error, so they share one dissent among them
            unanimous = (self.agreement == 1)[self.stimulus]
            dissent = -2 * np.log(np.maximum(1 - given, 1e-6) / (self.options - 1)) - losses
            deviations += unanimous * dissent / np.sqrt(max(self.count @ unanimous, 1))
        return self.mean(
            self.average(losses),
            weights,
            lambda count: count * usual / self.passes[self.tallies.stimulus],
            np.sqrt(self.count) * deviations * (weights / self.passes)[self.stimulus],
        )

    @cached_property
    def _swaps(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every ordered pair of different tallies of one stimulus, and the root of its weight."""
        stimulus, _, count, _ = self.tallies
        size, first = np.bincount(stimulus)[stimulus], np.searchsorted(stimulus, stimulus)
        source = np.repeat(np.arange(len(stimulus)), size)
        target = np.arange(len(source)) - np.repeat(np.cumsum(size) - size - first, size)
        source, target = source[source != target], target[source != target]
        weight = count[source] * count[target] / (2 * (self.passes[stimulus[source]] - 1))
        return source, target, np.sqrt(weight)
