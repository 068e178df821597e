"""What `lengthscale` prints."""

from typing import Any

from fitlimits.analyses.lengthscale.analysis import Lengthscales
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.printing import number, print_table, printable
from fitlimits.analyses.results import Record, group_name


def show(results: Lengthscales, options: Options) -> None:
    """Print a row for each group and x column."""
    x = list(results.axes)
    sloped = any(record["trend"] for record in results)
    rows = [
        (record["group"], _row(record, x, column, sloped)) for record in results for column in x
    ]
    print_table("Length-scales, with 95% intervals", rows)
    groups: dict[str, list[str]] = {}
    for record in results:
        if record["model"]:
            groups.setdefault(record["model"], []).append(group_name(record["group"]))
    for model, names in groups.items():
        where = "every group" if len(names) == len(results) > 1 else "; ".join(names)
        print(printable(f"Model{where and f' ({where})'}: {model}."))
    print(
        "Half distance: where the correlation falls to a half. It compares across kernels.\n"
        "ML bias: the mean error of maximum likelihood in log length-scale, ± 1 standard error, "
        "and its\nmedian, on data simulated from the fit at the same x. +0.7 is twice too long."
    )


def _row(record: Record, x: list[str], column: str, sloped: bool) -> dict[str, object]:
    def own(value: Any) -> Any:
        return value[x.index(column)] if len(x) > 1 and value else value

    bias = own(record["ml_bias"])
    return {
        "x": f"{column} ({own(record['unit'])})" if own(record["unit"]) else column,
        "n": record["n"],
        "recommended": number(own(record["lengthscale"]), ".4g", own(record["interval"])),
        "half distance": number(own(record["half_distance"]), ".4g"),
        "status": record["status"],
        **({"slope": number(own(record["slope"]), ".4g")} if sloped else {}),
        "ML": number(own(record["ml_lengthscale"]), ".4g"),
        "ML bias": None
        if bias is None
        else f"{bias:+.2f} ± {number(own(record['ml_bias_se']), '.2f')}",
        "median": number(own(record["ml_median_bias"]), "+.2f"),
    }
