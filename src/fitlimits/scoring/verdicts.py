"""What follows from a model's means, whether they are one observer's or pooled over several."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import ndtr

from fitlimits.intervals import Interval
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.gap import GapBounds
from fitlimits.scoring.means import Mean, ratio_interval

BEYOND_DOUBT = 0.001
PRIOR_SKEW = 1.0  # squared distances are skewed to the right, even where a small sample hides it


class Verdicts:
    """A model's shares, its gap and their tests. Deviances are on one trial, and None is undefined.

    Attributes:
        oracles: Those of the groups of trials.
        chance: The deviance of guessing.
        polynomials: A lower and an upper bound on the oracle's.
        deviance: The model's.
        repeat_deviance: The same on the stimuli that the oracle's rests on, to be set against that.
        distance: Its least and most squared distance from μ: one, if every prediction is known.
        variance: Var(μ).
        explainable: Whether that is clearly more than negligible, so that a share means something.
        passed: For one observer, the estimate that showed it, and by how many standard errors.
        gap_bounds: Those of its deviance above the oracle's.
        gap_p: The p against "this model is the oracle".
        pairs_z: How far its errors go together between passes, in standard errors.
    """

    oracles: Sequence[Oracle]
    chance: Mean
    polynomials: tuple[Mean, ...]
    deviance: Mean
    repeat_deviance: Mean
    distance: tuple[Mean, ...]
    variance: Mean
    explainable: bool
    passed: tuple[Mean, float] | None = None
    gap_bounds: GapBounds
    gap_p: float
    pairs_z: float

    @property
    def trials(self) -> int:
        return sum(oracle.responses.trials for oracle in self.oracles)

    @property
    def unpaired(self) -> float:
        """The share of trials that time-outs left alone, with 0 to twice the others' misfit."""
        return sum(own.unpaired * own.responses.trials for own in self.oracles) / self.trials

    def less(self, other: Self) -> Mean:
        """Return this model's deviance less the other's."""
        return self.deviance - other.deviance

    @property
    def variance_share(self) -> float | None:
        """1 − E[(μ − p)²] / Var(μ)."""
        (least, most), whole = self.distance, self.variance.value
        known = self.explainable and most.value - least.value <= 1e-6 and whole > 0
        return 1 - least.value / whole if known else None

    @property
    def variance_share_interval(self) -> Interval | None:
        return self._share_of(self.distance, self.variance)

    @property
    def share(self) -> float | None:
        """(chance − model) / (chance − oracle) in deviance, at the oracle's `estimate`."""
        best = sum(own.estimate * own.responses.trials for own in self.oracles) / self.trials
        gain, possible = self.chance.value - self.repeat_deviance.value, self.chance.value - best
        return gain / possible if self.explainable and possible > 1e-12 else None

    @property
    def share_interval(self) -> Interval | None:
        """The interval of `share` at both bounds on the oracle, and so under any distribution of μ.

        Lucky responses lower the oracle's deviance and a good model's together, and that cancels
        because the means are paired.
        """
        ratios = [(self.repeat_deviance - own, self.chance - own) for own in self.polynomials]
        return self._spanning(ratios, 0)

    @property
    def gap_interval(self) -> Interval:
        """The tightest confidence limits of the `gap_bounds`, which share 2.5% a side (Bonferroni).

        An upper bound that chance has put under the floor is moved up to it. Otherwise lucky
        responses would leave an interval of no width.
        """
        lower, upper, floor = self.gap_bounds
        lower, least = ([*lower, floor], floor.value) if floor else (lower, 0.0)
        low = max(bound.interval(0.025 / len(lower)).low for bound in lower)
        high = min(b.interval(0.025 / len(upper)).high + max(least - b.value, 0) for b in upper)
        low, high = sorted((low if floor else max(low, 0.0), high))
        return Interval(low - self.unpaired * abs(low), high + self.unpaired * abs(high))

    @property
    def beats_oracle(self) -> bool:
        """Whether it does better than any model of the stimulus could, beyond doubt."""
        highest = self.gap_bounds.upper[0].interval(BEYOND_DOUBT).high
        return bool(ndtr(self.pairs_z) < BEYOND_DOUBT or highest < 0)

    def _share_of(self, distance: tuple[Mean, ...], whole: Mean) -> Interval | None:
        """Return the interval of 1 − distance / `whole`, for a distance between two estimates."""
        least, most = distance
        ends = [least] if most is least else distance
        found = self._spanning([(end, whole) for end in ends], 0 if whole.normal else PRIOR_SKEW)
        return found and Interval(*found + self.unpaired * abs(found - np.square(found)) * [-1, 1])

    def _spanning(self, ratios: list[tuple[Mean, Mean]], prior_skew: float) -> Interval | None:
        """Return the interval that holds 1 less each of these ratios, if each has one."""
        if not self.explainable:
            return None
        found = [ratio_interval(*ratio, prior_skew, self.passed) for ratio in ratios]
        ends = [end for interval in found if interval for end in interval]
        return Interval(1 - max(ends), 1 - min(ends)) if all(found) else None
