"""What `lengthscale` prints."""

from typing import Any

from fitlimits.analyses.lengthscale.analysis import Lengthscales
from fitlimits.analyses.lengthscale.forecasts import Forecasts, show_forecasts
from fitlimits.analyses.lengthscale.options import Options
from fitlimits.analyses.printing import number, print_table, printable
from fitlimits.analyses.results import Record, group_name


def show(results: Lengthscales, options: Options) -> None:
    """Print a row for each group and x column."""
    if isinstance(results, Forecasts):
        show_forecasts(results)
        return
    x = list(results.axes)
    sloped = any(record["slope"] for record in results)
    rows = [
        (record["group"], _row(record, x, column, sloped)) for record in results for column in x
    ]
    print_table(f"Length-scales{' of the log' * options.log}, with 95% intervals", rows)
    groups: dict[str, list[str]] = {}
    for record in results:
        if record["model"]:
            groups.setdefault(record["model"], []).append(group_name(record["group"]))
    for model, names in groups.items():
        where = "every group" if len(names) == len(results) > 1 else "; ".join(names)
        print(printable(f"Model{where and f' ({where})'}: {model}."))
    print(
        "Half distance: where the correlation falls to a half. It compares across kernels.\n"
        "ML bias: the error of maximum likelihood in log length-scale, ± 1 standard error, on "
        "data\nsimulated from the fit at the same x. A bias of +0.7 is twice too long. It leaves\n"
        "out the refits that find only noise, whose share is in brackets."
    )


def _row(record: Record, x: list[str], column: str, sloped: bool) -> dict[str, object]:
    def own(value: Any) -> Any:
        return value[x.index(column)] if len(x) > 1 and value else value

    bias, error, ends = own(record["ml_bias"]), own(record["ml_bias_se"]), own(record["interval"])
    noise = number(own(record["ml_no_signal_share"]), ".0%")
    estimate = _digits(own(record["lengthscale"]))
    return {
        "x": f"{column} ({own(record['unit'])})" if own(record["unit"]) else column,
        "n": record["n"],
        "recommended": f"{estimate} [{_range(ends, own(record['open_end']))}]" if ends else None,
        "half distance": _digits(own(record["half_distance"])),
        "status": record["status"],
        **({"slope": _digits(own(record["slope"]))} if sloped else {}),
        "ML": _digits(own(record["ml_lengthscale"])),
        "ML bias": None if bias is None else f"{bias:+.2f} ± {number(error, '.2f')} ({noise})",
    }


def _range(ends: list[float], open_end: str | None) -> str:
    """Write an interval. If one end comes from the prior, only the other is given."""
    low, high = map(_digits, ends)
    return {"high": f"at least {low}", "low": f"at most {high}"}.get(
        open_end or "", f"{low}, {high}"
    )


def _digits(value: float | None) -> str:
    """Round to three significant digits, and write 12500 where the format .3g gives 1.25e+04."""
    return number(value and float(f"{value:.3g}"), "g")
