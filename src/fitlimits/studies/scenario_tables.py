"""A scenario for a reader: a table that fits a page, and the captions of it and of the figure."""

from collections.abc import Callable
from itertools import accumulate
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from fitlimits.studies.oracle.scenario import per_trial
from fitlimits.studies.oracle.settings import models_in_words
from fitlimits.studies.reporting import Table, fixed, percent, plus_minus
from fitlimits.studies.verdict import VERDICTS
from fitlimits.studies.words import in_words, key_in_words

MAX_LINES, KEY_LETTERS = 36, 38  # the letters are shared by the varied keys' columns
SIZES = 5, 20  # the n in a table of the study `gp`, besides the largest

FIGURE_CAPTIONS = {
    "gp": "How far the fitted length-scale is from the one that drew the data, against the number "
    "of points. Above the black line it is too long: 0.7 is twice as long, and 2.3 ten times. Fits "
    "that find only noise are left out, and the grey area is their share. If another kernel is "
    "fitted, the two length-scales need not agree even with many points.",
    "oracle": "How far the bounds and the beta estimate are from each observer's exact deviance, "
    "divided by the number of trials. The bounds are those at the true consistency, and have no "
    "simulation error. The estimate is a mean over runs, so chance can put it outside them.",
    "claims": "In how many runs of both papers each claim gets each verdict.",
}


def readable(summary: pd.DataFrame) -> pd.DataFrame:
    """Return a scenario's summary.csv with any varied `models` in words, in place of JSON."""
    keys = summary.columns.intersection(["models", "oracle.models"])
    return summary.assign(**{k: summary[k].map(models_in_words(summary[k].unique())) for k in keys})


def scenario_table(
    summary: pd.DataFrame, study: str, varied: list[str], first: dict[str, Any]
) -> Table:
    """Return the main numbers of a scenario, in at most MAX_LINES lines.

    Args:
        summary: Its summary.csv.
        study: The study that it repeats.
        varied: The keys under `vary`.
        first: The settings of its first cell, which give those that do not vary.
    """
    table = {"gp": _gp, "oracle": _oracle, "claims": _claims}[study](
        readable(summary), varied, first
    )
    lines = accumulate(1 + max(entry.count("\n") for entry in row) for row in table.rows)
    shown = max(1, sum(total <= MAX_LINES for total in lines))
    note = f" These are the first {shown} of {len(table.rows):,} rows."
    return Table(
        table.caption + note * (shown < len(table.rows)), table.headings, table.rows[:shown]
    )


def _gp(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Table:
    if "datasets" not in keys:
        summary = summary[summary["datasets"] == summary["datasets"].max()]
    truth = np.log(summary.get("lengthscale", first["sweep"]["lengthscale"]))
    fitted = np.unique(summary["n"])
    nearest = {fitted[np.abs(fitted - n).argmin()] for n in (*SIZES, fitted[-1])}
    sizes = sorted(nearest if len(fitted) > len(SIZES) + 1 else fitted)

    def entries(rows: pd.DataFrame) -> list[str]:
        found = {
            row.n: f"{plus_minus(row.bias, row.mean_se, 2)} ({percent(row.no_signal_share, 0)})"
            for row in rows[rows["n"].isin(sizes)].itertuples()
        }
        return [found.get(n, "–") for n in sizes]

    caption = (
        "The bias at n points: the mean of log(fitted ÷ drawn length-scale), ± one standard error. "
        "Fits that find only noise are left out, and their share is in brackets."
    )
    table = summary.assign(bias=summary["mean_log_lengthscale"] - truth)
    return _by_cell(caption, table, keys, [f"n = {n}" for n in sizes], entries)


def _oracle(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Table:
    def entries(rows: pd.DataFrame) -> list[str]:
        exact = rows["expected_deviance"]
        error = (rows["beta"] - exact).mean(skipna=False)
        error_se = np.linalg.norm(rows["beta_se"]) / len(rows)  # observers' runs are independent
        deviances = rows["lower"].iloc[0], exact.min(), exact.max(), rows["upper"].iloc[0]
        no_mode = rows["no_mode_share"].mean()
        share = f" ({percent(no_mode)})" if no_mode else ""
        return [*(fixed(value, 3) for value in deviances), plus_minus(error, error_se, 3) + share]

    caption = (
        "The oracle's deviance on one trial: its bounds at the true consistency, and the least and "
        "greatest of the observers' exact values. The error is the beta estimate less the exact "
        "value, averaged over observers and runs, ± one standard error."
    )
    if summary["no_mode_share"].any():
        caption += " Runs without an estimate are left out, and their share is in brackets."
    headings = ["Lower bound", "Least exact", "Greatest exact", "Upper bound", "Error of beta"]
    return _by_cell(caption, *per_trial(summary, keys, first), headings, entries)


def _claims(summary: pd.DataFrame, keys: list[str], first: dict[str, Any]) -> Table:
    rows = [
        [claim, *(str((own == verdict).sum()) for verdict in VERDICTS)]
        for claim, own in summary.groupby("id", sort=False)["verdict"]
    ]
    return Table(FIGURE_CAPTIONS["claims"], ["Claim", *map(str.capitalize, VERDICTS)], rows)


def _by_cell(
    caption: str,
    table: pd.DataFrame,
    keys: list[str],
    headings: list[str],
    entries: Callable[[pd.DataFrame], list[str]],
) -> Table:
    """Return a row for each combination of the `keys`: their values, and then its `entries`."""
    groups = list(table.groupby(keys, sort=False) if keys else [((), table)])
    names = [key_in_words(key) for key in keys]
    labels = [[in_words(value) for value in values] for values, _ in groups]
    letters = sum(2 + max(map(len, column)) for column in zip(names, *labels, strict=True))
    if len(keys) > 1 and letters > KEY_LETTERS + 2:  # then they share a column
        labels = [[", ".join(map(" ".join, zip(names, own, strict=True)))] for own in labels]
        names = ["settings"]
    rows = [
        [fill(label, KEY_LETTERS) for label in own] + entries(cell)
        for own, (_, cell) in zip(labels, groups, strict=True)
    ]
    return Table(caption, [*map(str.capitalize, names), *headings], rows)
