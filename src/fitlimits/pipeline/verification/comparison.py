"""Find the settings, verdicts and numbers in which two runs differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fitlimits.pipeline.verification.folder import Run
from fitlimits.pipeline.verification.summaries import SUMMARIES, monte_carlo_allowance

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Difference:
    """A setting or a claim, by `name`, with its value in each run. None means that it has none."""

    name: str
    ours: Any
    theirs: Any


@dataclass(frozen=True)
class Number:
    """An entry of a summary table whose `difference`, ours less theirs, is over `allowed`."""

    table: str
    row: dict[str, Any]
    column: str
    ours: float | None
    theirs: float | None
    difference: float | None
    allowed: float


@dataclass(frozen=True)
class Comparison:
    """What `fitlimits verify --json` prints. docs/verify.md describes the keys."""

    agree: bool
    allowed_for: str
    compared: int
    settings: list[Difference]
    verdicts: list[Difference]
    numbers: list[Number]
    altered: list[str]
    format_version: int = FORMAT_VERSION


def compare(ours: Run, theirs: Run) -> Comparison:
    """Compare two runs. They agree if nothing but the seed differs by more than is allowed."""
    settings = _differences(dict(_flat(ours.config)), dict(_flat(theirs.config)))
    verdicts = _differences(ours.verdicts, theirs.verdicts)
    comparable = all(setting.name == "seed" for setting in settings)
    shared = [name for name in SUMMARIES if name in ours.tables and name in theirs.tables]
    # Under other settings a row that one run lacks is no finding.
    pairs = {
        name: _aligned(name, ours, theirs, "outer" if comparable else "inner") for name in shared
    }
    pairs = {name: (a, b) for name, (a, b) in pairs.items() if len(a)}
    compared = sum(len(a) * len(SUMMARIES[name].estimates(b)) for name, (a, b) in pairs.items())
    numbers = []
    for name, (a, b) in pairs.items():
        summary, runs = SUMMARIES[name], [(a, ours.config), (b, theirs.config)]
        for column in summary.estimates(b) if settings else b.columns.drop(summary.keys):
            error = monte_carlo_allowance(summary, column, runs, compared) if settings else 0
            size = np.fmax(1, b[column].abs().replace(np.inf, 1))
            numbers += _numbers(name, a, b, column, error + size * summary.rounding(*runs[1]))
    altered = [*ours.altered, *(f"{name} (theirs)" for name in theirs.altered)]
    agree = comparable and not (verdicts or numbers or altered)
    allowed_for = "Monte Carlo error" if settings else "rounding"
    return Comparison(agree, allowed_for, compared, settings, verdicts, numbers, altered)


def _flat(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif key == "models":  # which are known by their numbers
            yield from _flat({str(n): model for n, model in enumerate(value, 1)}, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _differences(ours: dict[str, Any], theirs: dict[str, Any]) -> list[Difference]:
    both = [Difference(name, ours.get(name), theirs.get(name)) for name in theirs | ours]
    return [pair for pair in both if pair.ours != pair.theirs]


def _aligned(name: str, ours: Run, theirs: Run, join: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the two tables with the same rows and columns. What is no number becomes missing."""
    keys = SUMMARIES[name].keys
    a, b = (
        pd.DataFrame(SUMMARIES[name].added | dict(run.tables[name].items()))
        .set_index(keys)
        .apply(pd.to_numeric, errors="coerce")
        .astype(float)
        for run in (ours, theirs)
    )
    a, b = a.align(b, join=join)
    return a.reset_index(), b.reset_index()


def _numbers(name: str, a: pd.DataFrame, b: pd.DataFrame, column: str, limit: Any) -> list[Number]:
    """Return the entries of a column that differ by more than each row's `limit`."""
    ours, theirs = a[column], b[column]
    same = ((ours - theirs).abs() <= limit) | (ours == theirs) | (ours.isna() & theirs.isna())
    if SUMMARIES[name].gaps:
        same |= np.isinf(limit)
    found = pd.DataFrame({"ours": ours, "theirs": theirs, "difference": ours - theirs})
    found = found.assign(allowed=limit)[~same]
    values = found.astype(object).where(np.isfinite(found), None).to_dict("records")
    rows = b.loc[~same, SUMMARIES[name].keys].to_dict("records")
    return [Number(name, row, column, **own) for row, own in zip(rows, values, strict=True)]
