"""How people rank the curves, beside the order that marginal likelihood gives."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.results import Record, Results, group_name
from fitlimits.errors import InputError
from fitlimits.intervals import t_interval, wilson_interval
from fitlimits.tables.cells import identifiers, numbers
from fitlimits.tables.columns import Columns, listed, present, quoted, select

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_CURVES = 50
FEW_PEOPLE = 8
RANKING = ["participant", "task"]
OPTIONAL = ["log_factor", "log_likelihood"]
KEYS = ("participants", "rankings", "curves", "preference")


def ranks(table: pd.DataFrame, *, by: Columns = None, progress: bool = False) -> Results:
    """Summarise rankings, with the participant as the unit.

    The table has one row for each participant, task and curve, with its rank from 1. The columns
    log_likelihood and log_factor, where present, give the GP's order and the preference.
    """
    by, optional = listed(by), present(table.columns, OPTIONAL)
    table = select(table, [*by, *RANKING, "curve", "rank", *optional])
    columns = {name: identifiers(table[name]) for name in [*RANKING, "curve"]}
    columns |= {name: numbers(table[name]) for name in ["rank", *optional]}
    rows = pd.DataFrame(columns).reindex(columns=[*RANKING, "curve", "rank", *OPTIONAL])
    return Results(analyse_groups(split(rows, table[by]), _analyse, KEYS, progress), _draw)


def _complete(rows: pd.DataFrame, record: Record) -> pd.DataFrame:
    """Keep the rankings that give each usual curve one of the ranks from 1 to their number."""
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
            f"different rank from 1 to {len(names)}; the first starts in row {broken.index[0]}. "
            "If tasks have different curves, add --by task."
        )
        if not whole.any():
            raise InputError(problem)
        record["warnings"].append(f"Left out: {problem}")
    return rows[whole]


def _analyse(rows: pd.DataFrame, record: Record) -> None:
    rows = _complete(rows, record)
    people, size = rows["participant"].nunique(), rows["curve"].nunique()
    record.update(participants=people, rankings=len(rows) // size, curves={})
    if people < 2:
        record["warnings"].append("Intervals need two or more participants.")
    elif people < FEW_PEOPLE:
        record["warnings"].append(f"With {people} participants, the intervals are rough.")
    known = rows["log_likelihood"].notna().all()
    if not known:
        record["warnings"].append("Marginal likelihood's order needs a full log_likelihood column.")
    ml_rank = rows.groupby(RANKING)["log_likelihood"].rank(ascending=False) if known else np.nan
    rows = rows.assign(first=rows["rank"] == 1, ml_rank=ml_rank)
    means = rows.groupby(["curve", "participant"])[["rank", "first", "ml_rank"]].mean()
    for curve in means.groupby("curve")["rank"].mean().sort_values(kind="stable").index:
        rank, first, ml = means.loc[curve].to_numpy().T
        record["curves"][curve] = {
            "first_share": first.mean(),
            "first_share_interval": _share_interval(first),
            "mean_rank": rank.mean(),
            "mean_rank_interval": t_interval(rank, 1, size) if people > 1 else None,
            "ml_rank": ml.mean(),
            "above_ml_share": None,
            "above_ml_share_interval": None,
        }
    _preference(rows, record)


def _preference(rows: pd.DataFrame, record: Record) -> None:
    """Ask whether the nearest smoother, or the nearest rougher, fit clearly beats the maximum.

    An average over all fits would not do: most are rougher than the maximum, so even random
    rankings would seem to prefer rough fits.
    """
    factors = rows.groupby("curve")["log_factor"].median()
    if not ((factors == 0).sum() == 1 and factors.min() < 0 < factors.max()):
        record["warnings"].append("A preference needs log_factor: 0 for one fit, and both signs.")
        return
    places = rows.pivot(index=RANKING, columns="curve", values="rank")
    maximum = factors.abs().idxmin()
    above = places.drop(columns=maximum).lt(places[maximum], axis=0).groupby("participant").mean()
    clear = {}
    for curve, shares in above.items():
        interval = _share_interval(shares.to_numpy())
        record["curves"][curve].update(
            above_ml_share=shares.mean(), above_ml_share_interval=interval
        )
        clear[curve] = bool(interval and interval[0] > 0.5)
    smoother, rougher = clear[factors[factors > 0].idxmin()], clear[factors[factors < 0].idxmax()]
    record["preference"] = (
        "unclear" if smoother == rougher else "smoother" if smoother else "rougher"
    )


def _share_interval(shares: np.ndarray) -> tuple[float, float] | None:
    return wilson_interval(shares, np.ones(len(shares))) if len(shares) > 1 else None


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.ranks.plot import rankings

    return rankings([(group_name(record), record) for record in results if record["curves"]])
