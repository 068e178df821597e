"""`fitlimits lengthscale`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fitlimits.cli import output as out
from fitlimits.cli.output import column_option, columns_option, number, print_table

if TYPE_CHECKING:
    from fitlimits.analyses.results import Results


def lengthscale(
    file: out.File,
    x: Annotated[list[str], columns_option("The inputs: numbers, dates or times.")],
    y: Annotated[str, column_option("The values measured.")],
    by: out.By = None,
    kernel: Annotated[str, typer.Option(help="rbf, matern32 or matern52.")] = "rbf",
    json: out.Json = False,
    output: out.Output = None,
    plot: out.Plot = None,
) -> None:
    """Estimate a length-scale with its interval, and how biased maximum likelihood is here."""
    from fitlimits.tables.columns import listed

    def show(results: "Results") -> None:
        rows = [(r["group"], row) for r in results for row in _rows(r, listed(",".join(x)))]
        print_table("Length-scales, with 95% intervals", rows)
        print(
            "Bias: the error of maximum likelihood (ML) in log length-scale, on data simulated "
            "from the recommended fit\nat the same x, ± 1 standard error. A bias of +0.7 is a "
            "length-scale twice too long."
        )

    out.Delivery(json, output, plot, file).analyse(
        "lengthscale", show, x=x, y=y, by=by, kernel=kernel
    )


def _rows(record: dict[str, Any], columns: list[str]) -> Iterator[dict[str, object]]:
    for index, column in enumerate(columns):
        own = {
            key: value[index] if len(columns) > 1 and isinstance(value, list) else value
            for key, value in record.items()
            if key != "warnings"
        }
        bias = number(own["ml_bias"], "+.2f")
        yield {
            "x": f"{column} ({own['unit']})" if own["unit"] else column,
            "n": own["n"],
            "recommended": number(own["lengthscale"], ".4g", own["interval"]),
            "status": own["status"],
            "ML": number(own["ml_lengthscale"], ".4g"),
            "ML bias": bias if own["ml_bias"] is None else f"{bias} ± {own['ml_bias_se']:.2f}",
            "median bias": number(own["ml_median_bias"], "+.2f"),
        }
