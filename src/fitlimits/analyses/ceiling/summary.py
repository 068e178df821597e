"""The result over observers. Each is one unit, and a share is a ratio of their sums."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from fitlimits.analyses.ceiling.models import with_baseline_zeros
from fitlimits.analyses.ceiling.result import (
    LEVEL,
    Ceiling,
    Comparison,
    Deviances,
    PooledComparison,
    PooledScore,
    Summary,
    interval,
)
from fitlimits.analyses.results import Record, group_name
from fitlimits.errors import InputError
from fitlimits.intervals import Interval, fieller_interval, t_interval, t_test
from fitlimits.oracle.estimates import Estimate
from fitlimits.oracle.gap import GapBounds, joint_p
from fitlimits.oracle.scoring import BEYOND_DOUBT, Oracle, Score
from fitlimits.oracle.variance import NEGLIGIBLE

FEW_GROUPS = 5


@dataclass(frozen=True)
class Evidence:
    """A group's record, and the totals behind it. Unlike its shares, they are never withheld.

    `totals` has, for each model with a score, its own totals and those of the oracle.
    """

    record: Any
    totals: dict[str, dict[str, np.ndarray]]

    @classmethod
    def of(cls, record: Ceiling, oracle: Oracle, scores: dict[str, Score]) -> Self:
        responses, totals = oracle.responses, {}
        for name, score in scores.items():
            means = {
                "one": 1,
                "chance": responses.chance,
                "beta": oracle.beta.deviance if responses.options == 2 else np.nan,
                "oracle": [bound.value for bound in oracle.polynomials],
                "variance": oracle.variance.value,
                "all_variance": 1 - responses.rates @ responses.rates,
                "deviance": score.deviance.value,
                "distance": [end.value for end in score.distance],
                "gap_lower": [bound.value for bound in score.gap_bounds.lower],
                "gap_upper": [bound.value for bound in score.gap_bounds.upper],
                "gap_floor": floor.value if (floor := score.gap_bounds.floor) else 0.0,
            }
            totals[name] = {key: responses.trials * np.array(mean) for key, mean in means.items()}
        return cls(record, totals)


def summarise(records: list[Record], evidence: list[Evidence]) -> Summary:
    """Pool the usable groups, each of which has its `evidence`."""
    if len(evidence) < 2:
        raise InputError("A summary needs two or more usable groups. Name the observers with --by.")
    usable, warnings = [group.record for group in evidence], _warnings(records)
    consistencies = np.array([record.consistency for record in usable])
    trials, total = sum(record.trials for record in usable), _oracle(usable)
    models = {name: _model(name, evidence, warnings) for name in usable[0].models}
    comparisons = zip(*(record.comparisons for record in usable), strict=True)
    if len(usable) < FEW_GROUPS:
        warnings.append(
            f"Only {len(usable)} groups say little about how observers differ, so intervals are "
            "wide, and a share's may reach far past 100%. Quote each group's own result too."
        )
    if len(usable[0].group) > 1:
        warnings.append(
            "The summary takes the groups to be independent. If one observer is in several, its "
            "intervals are too narrow: choose one condition with --where."
        )
    return Summary(
        len(usable),
        trials,
        consistencies.mean(),
        Interval(*t_interval(consistencies, 0, 1)),
        total,
        total.times(1 / trials),
        models,
        [_comparison(pair) for pair in comparisons],
        list(dict.fromkeys(warnings)),
    )


def _oracle(usable: list[Any]) -> Deviances:
    def totals(key: str) -> np.ndarray:
        return np.array([getattr(record.total, key) for record in usable], float)

    def around(lower: str, upper: str) -> Interval:
        """The interval of the deviance a trial, which leaves out that trials differ in number."""
        rates = [totals(key).sum() / trials.sum() for key in (lower, upper)]
        low = t_interval(totals(lower) - rates[0] * (trials - trials.mean()), 0)[0]
        high = t_interval(totals(upper) - rates[1] * (trials - trials.mean()))[1]
        return Interval(low, high).times(len(usable))

    trials = np.array([record.trials for record in usable])
    bounds = {key: totals(key).sum() for key in ("lower", "upper", "sharp_lower", "sharp_upper")}
    total = Deviances(**bounds, bounds_interval=around("sharp_lower", "sharp_upper"))
    if usable[0].options == 2:
        total.beta, total.beta_interval = totals("beta").sum(), around("beta", "beta")
    return total


def _model(name: str, evidence: list[Evidence], warnings: list[str]) -> PooledScore:
    scored = [group for group in evidence if name in group.totals]
    score = PooledScore(groups=len(scored))
    p = np.array([group.record.models[name].gap_p for group in scored], float)
    score.groups_rejected = (p < LEVEL).sum()
    if len(scored) < len(evidence):
        warnings.append(f"{name!r} has a score in only {len(scored)} of {len(evidence)} groups.")
    if len(scored) < 2:
        return score
    # The last axis of each runs over the groups.
    sums = {
        key: np.transpose([g.totals[name][key] for g in scored]) for key in scored[0].totals[name]
    }
    lower, upper, distance = sums["gap_lower"], sums["gap_upper"], sums["distance"]
    score.deviance = sums["deviance"].sum()
    score.deviance_per_trial = sums["deviance"].sum() / sums["one"].sum()
    mean = partial(Estimate.of_mean, weights=np.full(len(scored), 1 / len(scored)))
    floor = mean(sums["gap_floor"]) if sums["gap_floor"].any() else None
    gap = GapBounds([*map(mean, lower)], [*map(mean, upper)], floor)
    score.gap_interval = interval(gap.interval(), len(scored))
    score.gap_p = joint_p(t_test(distance[0]), t_test(lower[0]))
    score.beats_oracle = min(t_test(-distance[1]), t_test(-upper[0])) < BEYOND_DOUBT
    if t_interval(sums["variance"] - NEGLIGIBLE * sums["all_variance"])[0] <= 0:
        warnings.append(
            "No shares over the groups: there is next to nothing to explain, or the groups are "
            "too few and too unlike to say how much."
        )
        return score

    explained, gain = sums["variance"] - distance, sums["chance"] - sums["deviance"]
    score.variance_share_interval = _spanning([(end, sums["variance"]) for end in explained])
    if (distance[1] - distance[0] <= 1e-6 * sums["one"]).all():
        score.variance_share = explained[0].sum() / sums["variance"].sum()
    ratios = [(gain, sums["chance"] - end) for end in sums["oracle"]]
    if np.isfinite(sums["beta"]).all():
        ratios.append((gain, sums["chance"] - sums["beta"]))
        score.share, score.share_interval = gain.sum() / ratios[-1][1].sum(), _spanning(ratios[-1:])
    score.share_bounds_interval = _spanning(ratios)
    return with_baseline_zeros(name, score)


def _spanning(ratios: list[tuple[np.ndarray, np.ndarray]]) -> Interval | None:
    """Return the interval that holds those of these ratios of sums, if each has one."""
    ends = [end for ratio in ratios for end in fieller_interval(*ratio) or [np.nan]]
    return Interval(min(ends), max(ends)) if np.isfinite(ends).all() else None


def _comparison(groups: tuple[Comparison, ...]) -> PooledComparison:
    compared = [group for group in groups if group.difference is not None]
    differences = np.array([group.difference for group in compared])
    clear = np.array([group.p is not None and group.p < LEVEL for group in compared], bool)
    pooled = PooledComparison(groups[0].a, groups[0].b, groups=len(compared))
    pooled.a_better = (differences[clear] < 0).sum()
    pooled.b_better = (differences[clear] > 0).sum()
    if len(compared) > 1:
        pooled.difference = differences.sum()
        pooled.interval = interval(t_interval(differences), len(compared))
        pooled.p = 2 * min(t_test(differences), t_test(-differences))
    return pooled


def _warnings(records: list[Record]) -> list[str]:
    """Give the groups' warnings once each, taking those that differ only in numbers for one."""
    kinds: dict[str, list[tuple[str, str]]] = {}
    for record in records:
        for warning in (
            record["warnings"] if record["per_trial"] else [f"Left out. {record['warnings'][0]}"]
        ):
            kind = re.sub(r"('[^']*'(?!\w))|\d[\d.]*", lambda found: found[1] or "", warning)
            kinds.setdefault(kind, []).append((group_name(record["group"]), warning))
    return [
        f"In {len(cases)} of {len(records)} groups, first in {cases[0][0]}: {cases[0][1]}"
        for cases in kinds.values()
    ]
