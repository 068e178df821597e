"""The result over observers, whose intervals speak of new observers and new stimuli."""

import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import observer
from fitlimits.analyses.ceiling.models import compare, describe, finish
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
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.means import Mean
from fitlimits.scoring.models import Score
from fitlimits.scoring.pooling import Panel, SummaryScore
from fitlimits.tables.columns import fold, listed, quoted

FEW_OBSERVERS = 5


@dataclass(frozen=True)
class Evidence:
    """A usable group's record, and what it was computed from.

    Attributes:
        scores: Those of the models that have one.
        stimuli: A number for each stimulus that is the same in every group, if a column names them.
        correlation: The passes' latent one, if the design has an internal noise.
    """

    record: Ceiling
    oracle: Oracle
    scores: dict[str, Score]
    stimuli: np.ndarray | None
    correlation: Mean | None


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
    oracles = [group.oracle for group in evidence]
    if len(names) < FEW_OBSERVERS:
        warnings.append(
            f"Only {len(names)} observers say little about how observers differ, so intervals are "
            "wide, and a share's may reach far past 100%. Quote each one's own result too."
        )
    consistency = panel.mean([oracle.consistency for oracle in oracles], np.ones(len(oracles)))
    ends = Interval(*np.clip(consistency.interval(), 0, 1))
    trials = sum(oracle.responses.trials for oracle in oracles)
    summary = Summary(len(oracles), len(names), trials, fixed, consistency.value, ends)
    summary.warnings, summary.per_trial = warnings, _deviances(panel, oracles)
    summary.total = summary.per_trial.times(trials)
    _describe_noise(panel, evidence, summary)
    _describe_models(panel, evidence, summary)
    finish(summary, evidence[0].record.options)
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
    ends = np.cumsum([len(group.oracle.responses.passes) for group in evidence])
    return Panel(observers, np.split(np.arange(ends[-1]), ends[:-1]), unmatched=True)


def _deviances(panel: Panel, oracles: list[Oracle]) -> Deviances:
    """Average the groups' deviances on one trial over all the trials."""
    own = pd.DataFrame(map(observer.deviances, oracles))
    trials = np.array([oracle.responses.trials for oracle in oracles])

    def interval(*keys: str) -> Interval:
        """Span the means of two figures, whose errors are those of the oracle's `polynomials`."""
        ends = []
        for side, key in enumerate(keys):
            pairs = zip(oracles, own[key], strict=True)
            means = [replace(oracle.polynomials[side], value=value) for oracle, value in pairs]
            ends.append(panel.mean(means, trials).interval()[side])
        return Interval(*np.clip(ends, 0, oracles[0].responses.chance))

    pooled = Deviances(**(trials @ own.select_dtypes("number") / trials.sum()).to_dict())
    pooled.bounds_interval = interval("sharp_lower", "sharp_upper")
    pooled.beta_interval = None if pooled.beta is None else interval("beta", "beta")
    return pooled


def _describe_noise(panel: Panel, evidence: list[Evidence], summary: Summary) -> None:
    """Note the internal noise at the mean of the groups' latent correlations."""
    means = {number: own.correlation for number, own in enumerate(evidence) if own.correlation}
    panel, pooled = panel.subset(list(means)), None
    if panel.observer.any():
        pooled = (mean := panel.mean(list(means.values()), np.ones(len(means)))), mean.interval()
        if len(means) < len(evidence):
            summary.warnings.append(f"Only {len(means)} groups have an internal noise.")
    observer.describe_noise(pooled, evidence[0].record.positive_rate is not None, summary)


def _describe_models(panel: Panel, evidence: list[Evidence], summary: Summary) -> None:
    scores, warn = [group.scores for group in evidence], summary.warnings.append

    @cache
    def over(groups: tuple[int, ...], name: str) -> SummaryScore:
        return SummaryScore(panel.subset(groups), [scores[group][name] for group in groups])

    def pooled(*names: str) -> tuple[list[Ceiling], list[SummaryScore]]:
        """Return the groups in which all these models have a score, and their scores over those."""
        groups = tuple(number for number, own in enumerate(scores) if set(names) <= set(own))
        each = [over(groups, name) for name in names if len(set(panel.observer[[*groups]])) > 1]
        return [evidence[group].record for group in groups], each

    for name in evidence[0].record.models:
        records, found = pooled(name)
        model = summary.models[name] = PooledScore(groups=len(records))
        p = np.array([record.models[name].gap_p for record in records], float)
        model.groups_rejected = (p < LEVEL).sum()
        if len(records) < len(evidence):
            warn(f"{name!r} has a score in only {len(records)} of {len(evidence)} groups.")
        model.note = "No score: fewer than two observers have one."
        for score in found:
            describe(name, score, "the observers or stimuli are too unlike and", model)
    for place, pair in enumerate(evidence[0].record.comparisons):
        records, found = pooled(pair.a, pair.b)
        comparison = PooledComparison(pair.a, pair.b, groups=len(records))
        own = [record.comparisons[place] for record in records]
        clear = np.array([c.difference for c in own if c.p is not None and c.p < LEVEL])
        comparison.a_better, comparison.b_better = (clear < 0).sum(), (clear > 0).sum()
        if found:
            compare(found[0], found[1], comparison)
        summary.comparisons.append(comparison)


def _warnings(records: list[Record]) -> list[str]:
    """Give the groups' warnings once each, taking those that differ only in numbers for one."""
    kinds: dict[str, list[tuple[str, str]]] = {}
    for record in records:
        own = record["warnings"]
        for warning in own if record["status"] == "ok" else [f"Left out. {own[0]}"]:
            kind = re.sub(r"('[^']*'(?!\w))|\d[\d.]*", lambda found: found[1] or "", warning)
            kinds.setdefault(kind, []).append((group_name(record["group"]), warning))
    return [
        f"In {len(cases)} of {len(records)} groups, first in {cases[0][0]}: {cases[0][1]}"
        for cases in kinds.values()
    ]
