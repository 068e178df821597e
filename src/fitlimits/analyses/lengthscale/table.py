"""What `lengthscale` prints."""

from typing import Any

from fitlimits.analyses.lengthscale.analysis import Lengthscales
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.printing import number, print_table
from fitlimits.analyses.results import Record


def show(results: Lengthscales, options: Options) -> None:
    """Print a row for each group and x column."""
    x = list(results.axes)
    rows = [(record["group"], _row(record, x, column)) for record in results for column in x]
    print_table("Length-scales, with 95% intervals", rows)
    print(
        "Bias: the error of maximum likelihood (ML) in log length-scale, on data simulated "
        "from the recommended fit\nat the same x, ± 1 standard error. A bias of +0.7 is a "
        "length-scale twice too long."
    )


def _row(record: Record, x: list[str], column: str) -> dict[str, object]:
    def own(value: Any) -> Any:
        return value[x.index(column)] if len(x) > 1 and value else value

    bias = own(record["ml_bias"])
    return {
        "x": f"{column} ({own(record['unit'])})" if own(record["unit"]) else column,
        "n": record["n"],
        "recommended": number(own(record["lengthscale"]), ".4g", own(record["interval"])),
        "status": record["status"],
        **({"slope": number(own(record["slope"]), ".4g")} if record["trend"] else {}),
        "ML": number(own(record["ml_lengthscale"]), ".4g"),
        "ML bias": None
        if bias is None
        else f"{bias:+.2f} ± {number(own(record['ml_bias_se']), '.2f')}",
        "median bias": number(own(record["ml_median_bias"]), "+.2f"),
    }
