"""What `ranks` prints."""

from fitlimits.analyses.printing import number, print_table, printable
from fitlimits.analyses.ranks.options import Options
from fitlimits.analyses.results import Record, Results, group_name

_ANSWERS = {
    "smoother": "People prefer smoother fits than marginal likelihood does",
    "rougher": "People prefer rougher fits than marginal likelihood does",
    "unclear": "No clear preference for smoother or rougher fits than marginal likelihood's",
}


def show(results: Results, options: Options) -> None:
    """Print a row for each group and curve, and then each group's preference."""
    rows = [(r["group"], _row(*curve)) for r in results for curve in (r["curves"] or {}).items()]
    over = "participants" if options.fixed_stimuli else "participants and datasets"
    print_table(f"Ranks, with 95% intervals over {over}", rows)
    for record in results:
        if record["preference"]:
            where = f" ({group_name(record['group'])})" if record["group"] else ""
            print(printable(f"{_ANSWERS[record['preference']]}{where}."))


def _row(name: str, curve: Record) -> dict[str, object]:
    return {
        "curve": name,
        "first place": number(curve["first_share"], ".0%", curve["first_share_interval"]),
        "mean rank": number(curve["mean_rank"], ".2f", curve["mean_rank_interval"]),
        "by marginal likelihood": number(curve["ml_rank"], ".2f"),
        "above the ML fit": number(
            curve["above_ml_share"], ".0%", curve["above_ml_share_interval"]
        ),
    }
