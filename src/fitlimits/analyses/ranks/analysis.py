"""How people rank the curves, beside the order that marginal likelihood gives."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.ranks.options import OPTIONAL, RANKING, Options
from fitlimits.analyses.ranks.result import RankedCurve, Rankings
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.human_kernel.rankings import Design, first_places, mean_rank, preference
from fitlimits.tables.cells import identifiers, numbers
from fitlimits.tables.columns import listed, present, quoted, select
from fitlimits.tables.missing import without_codes
from fitlimits.tables.rows import row_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_CURVES = 50
FEW_PEOPLE = 8


def analyse(table: pd.DataFrame, options: Options, progress: bool) -> Results:
    """Compute the results of `fitlimits.ranks`, from options that have been checked."""
    by, optional = listed(options.by), present(table.columns, OPTIONAL)
    table = select(table, [*by, *RANKING, "curve", "rank", *optional])
    columns = {name: identifiers(table[name]) for name in [*RANKING, "curve"]}
    for name in "rank", *optional:  # a log_factor of 0 or -1 is never a code
        columns[name] = numbers(
            without_codes(table[name], None if name == "log_factor" else options.missing)
        )
    rows = pd.DataFrame(columns).reindex(columns=[*RANKING, "curve", "rank", *OPTIONAL])
    groups = split(rows, table[by])
    work = partial(_analyse_group, options.fixed_stimuli)
    return Results(analyse_groups(groups, work, Rankings, progress), _draw)


def _complete(rows: pd.DataFrame, record: Rankings) -> pd.DataFrame:
    """Return the rows of the complete rankings, and warn of the others.

    The curves are those that occur over half as often as the commonest. A complete ranking gives
    each of them a different rank, from 1 to their number.
    """
    uses = rows["curve"].value_counts(sort=False)
    names = uses.index[2 * uses > uses.max()]
    if not 2 <= len(names) <= MAX_CURVES:
        raise InputError(f"There must be 2 to {MAX_CURVES} curves. There are {quoted(names)}.")
    valid = rows["rank"].where(
        rows["rank"].isin(range(1, len(names) + 1)) & rows["curve"].isin(names)
    )
    grouped = rows.assign(rank=valid).groupby(RANKING)
    counts = grouped[["curve", "rank"]].transform("nunique").assign(rows=grouped.transform("size"))
    whole = (counts == len(names)).all(axis=1)
    if not whole.all():
        broken = rows[~whole].drop_duplicates(RANKING)
        problem = (
            f"{len(broken)} ranking(s) do not give each of the curves {quoted(names, 10)} a "
            f"different rank from 1 to {len(names)}; the first starts in "
            f"{row_name(broken.index, broken.index[0])}. "
            "If tasks have different curves, add --by task."
        )
        if not whole.any():
            raise InputError(problem)
        record.warnings.append(f"Left out: {problem}")
    return rows[whole]


def _analyse_group(fixed_stimuli: bool, rows: pd.DataFrame, record: Rankings) -> None:
    """Fill in the record of one group from its rows, one for each curve in each ranking."""
    rows = _complete(rows, record)
    table = rows.pivot(index=RANKING, columns="curve", values=["rank", "log_likelihood"])
    places, likelihoods = table["rank"].to_numpy(), table["log_likelihood"]
    people, names = pd.factorize(table.index.get_level_values("participant"))
    record.participants, record.rankings = len(names), len(places)
    datasets, tasks = pd.factorize(table.index.get_level_values("task"))
    design = Design(people, None if fixed_stimuli or len(tasks) < 2 else datasets)
    if design.datasets is None and not fixed_stimuli:
        record.warnings.append("There is one dataset, so the result speaks of that one only.")
    if len(names) < 2:
        record.warnings.append("Intervals need two or more participants.")
    elif len(names) < FEW_PEOPLE:
        record.warnings.append(f"With {len(names)} participants, the intervals are rough.")
    ml_ranks = likelihoods.rank(axis=1, ascending=False).to_numpy()
    if np.isnan(ml_ranks).any():
        record.warnings.append("Marginal likelihood's order needs a full log_likelihood column.")
        ml_ranks = ml_ranks * np.nan
    found = preference(places, design, rows.groupby("curve")["log_factor"].median().to_numpy())
    if not found:
        record.warnings.append("A preference needs log_factor: 0 for one fit, and both signs.")
    record.preference, above = found or (None, {})
    firsts = first_places(places, design)
    curves = {
        name: RankedCurve(
            *firsts[curve],
            *mean_rank(places, design, curve),
            design.by_person(ml_ranks[:, curve]).mean(),
            *above.get(curve, (None, None)),
        )
        for curve, name in enumerate(likelihoods.columns)
    }
    record.curves = dict(sorted(curves.items(), key=lambda item: round(item[1].mean_rank, 12)))


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.ranks.plot import rankings

    return rankings(results)
