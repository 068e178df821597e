"""The result over observers, whose intervals speak of new observers and new stimuli."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import observer
from fitlimits.analyses.ceiling.models import describe_shares, finish
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import (
    LEVEL,
    Ceiling,
    Deviances,
    PooledComparison,
    PooledScore,
    Summary,
)
from fitlimits.analyses.results import Record, group_name
from fitlimits.errors import InputError
from fitlimits.intervals import Interval
from fitlimits.scoring.agreement import mean_agreement
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.models import Score
from fitlimits.scoring.pooling import Panel
from fitlimits.scoring.summary import SummaryScore, pooled_bounds_interval
from fitlimits.scoring.usable import Usable
from fitlimits.tables.columns import fold, listed, quoted

FEW_OBSERVERS = 5


@dataclass(frozen=True)
class Evidence:
    """A usable group's record, and what it was computed from.

    Attributes:
        scores: Those of the models that have one.
        stimuli: A number for each stimulus that is the same in every group, if a column names them.
        signal: Each stimulus's class, if the design allows an internal noise.
    """

    record: Ceiling
    usable: Usable
    scores: dict[str, Score]
    stimuli: np.ndarray | None
    signal: np.ndarray | None


def unit_column(options: Options, unit: str | None) -> str:
    """Return the --by column that names the observer, or raise InputError if that is in doubt."""
    by = listed(options.by)
    if not by:
        raise InputError("A summary needs two or more usable groups. Name the observers with --by.")
    if unit is None and len(by) > 1:
        raise InputError(
            "One observer in several conditions must count once. Say which --by column names the "
            f"observer, as in --unit {by[0]}."
        )
    if not (found := [name for name in by if fold(name) == fold(unit or by[0])]):
        raise InputError(f"--unit is {unit!r}, but must be one of the --by columns: {quoted(by)}.")
    return found[0]


def summarise(records: list[Record], evidence: list[Evidence], unit: str) -> Summary:
    """Pool the usable groups, each of which has its `evidence`. `unit` names the observer."""
    observers, names = pd.factorize(np.array([group.record.group[unit] for group in evidence]))
    if len(names) < 2:
        raise InputError(f"A summary needs two or more usable groups that differ in {unit!r}.")
    warnings, fixed = _warnings(records), evidence[0].record.fixed_stimuli
    panel = _panel(observers, evidence, warnings)
    oracles = [group.usable.oracle for group in evidence]
    if len(names) < FEW_OBSERVERS:
        warnings.append(
            f"Only {len(names)} observers say little about how observers differ, so intervals are "
            "wide, and a share's may reach far past 100%. Quote each one's own result too."
        )
    each = [oracle.responses for oracle in oracles]
    agreements = [mean_agreement(r, (r.passes > 1) / (r.passes > 1).sum()) for r in each]
    consistency, ends = panel.mean(agreements, np.ones(len(each)))
    trials = sum(responses.trials for responses in each)
    summary = Summary(
        len(each), len(names), trials, fixed, consistency, Interval(*np.clip(ends, 0, 1))
    )
    summary.warnings, summary.per_trial = warnings, _deviances(panel, oracles)
    summary.total = summary.per_trial.times(trials)
    _describe_noise(panel, oracles, evidence, summary)
    _describe_models(panel, evidence, summary)
    finish(summary, each[0].options)
    return summary


def _panel(observers: np.ndarray, evidence: list[Evidence], warnings: list[str]) -> Panel:
    """Return who saw what. Stimuli that no column names may be shared in any way."""
    if evidence[0].record.fixed_stimuli:
        return Panel(observers, None)
    if named := [group.stimuli for group in evidence if group.stimuli is not None]:
        return Panel(observers, named)
    warnings.append(
        "No column says which stimuli the observers share, so the intervals allow for the worst "
        "case. For narrower ones, name the stimuli with --stimulus."
    )
    ends = np.cumsum([len(group.usable.oracle.responses.passes) for group in evidence])
    return Panel(observers, np.split(np.arange(ends[-1]), ends[:-1]), unmatched=True)


def _deviances(panel: Panel, oracles: list[Oracle]) -> Deviances:
    """Average the groups' deviances on one trial over all the trials."""
    own = pd.DataFrame(map(observer.deviances, oracles))
    trials = [oracle.responses.trials for oracle in oracles]
    keys = ["estimate", "lower", "upper", "sharp_lower", "sharp_upper"]
    pooled = Deviances(**{key: np.average(own[key], weights=trials) for key in keys})
    bounds = list(zip(own["sharp_lower"], own["sharp_upper"], strict=True))
    pooled.bounds_interval = pooled_bounds_interval(panel, oracles, bounds)
    if oracles[0].responses.options == 2:
        pooled.beta = np.average(own["beta"], weights=trials)
        pooled.beta_interval = pooled_bounds_interval(panel, oracles, [(b, b) for b in own["beta"]])
    return pooled


def _describe_noise(
    panel: Panel, oracles: list[Oracle], evidence: list[Evidence], summary: Summary
) -> None:
    """Note the internal noise at the mean of the groups' latent correlations."""
    found = map(observer.correlation, oracles, (group.signal for group in evidence))
    means = {number: own.mean for number, own in enumerate(found) if own}
    panel, pooled = panel.subset(list(means)), None
    if panel.observer.any():
        pooled = panel.mean(list(means.values()), np.ones(len(means)))
        if len(means) < len(oracles):
            summary.warnings.append(f"Only {len(means)} groups have an internal noise.")
    observer.describe_noise(pooled, evidence[0].signal is not None, summary)


def _describe_models(panel: Panel, evidence: list[Evidence], summary: Summary) -> None:
    scores = [group.scores for group in evidence]

    def pooled(*names: str) -> tuple[list[Ceiling], list[SummaryScore]]:
        """Return the groups in which all these models have a score, and their scores over those."""
        groups = [number for number, own in enumerate(scores) if set(names) <= set(own)]
        part = panel.subset(groups)
        each = [SummaryScore(part, [scores[group][name] for group in groups]) for name in names]
        return [evidence[group].record for group in groups], each if part.observer.any() else []

    for name in evidence[0].record.models:
        records, found = pooled(name)
        model = summary.models[name] = PooledScore(groups=len(records))
        p = np.array([record.models[name].gap_p for record in records], float)
        model.groups_rejected = (p < LEVEL).sum()
        if len(records) < len(evidence):
            summary.warnings.append(
                f"{name!r} has a score in only {len(records)} of {len(evidence)} groups."
            )
        model.note = "No score: fewer than two observers have one."
        for score in found:
            model.deviance = score.deviance.value
            model.deviance_per_trial = score.deviance.value / score.trials
            model.gap_interval, model.gap_p = score.gap_interval, score.gap_p
            model.beats_oracle = score.beats_oracle
            few = "the observers or stimuli are too few and too unlike to bound it"
            describe_shares(name, score, few, model)
    for place, pair in enumerate(evidence[0].record.comparisons):
        records, found = pooled(pair.a, pair.b)
        comparison = PooledComparison(pair.a, pair.b, groups=len(records))
        own = [record.comparisons[place] for record in records]
        clear = np.array([c.difference for c in own if c.p is not None and c.p < LEVEL])
        comparison.a_better, comparison.b_better = (clear < 0).sum(), (clear > 0).sum()
        if found:
            difference = found[0].less(found[1])
            comparison.difference, comparison.interval = difference.value, difference.interval()
            comparison.p = difference.p_not_zero()
        summary.comparisons.append(comparison)


def _warnings(records: list[Record]) -> list[str]:
    """Give the groups' warnings once each, taking those that differ only in numbers for one."""
    kinds: dict[str, list[tuple[str, str]]] = {}
    for record in records:
        for warning in (
            record["warnings"]
            if record["status"] == "ok"
            else [f"Left out. {record['warnings'][0]}"]
        ):
            kind = re.sub(r"('[^']*'(?!\w))|\d[\d.]*", lambda found: found[1] or "", warning)
            kinds.setdefault(kind, []).append((group_name(record["group"]), warning))
    return [
        f"In {len(cases)} of {len(records)} groups, first in {cases[0][0]}: {cases[0][1]}"
        for cases in kinds.values()
    ]
