"""`fitlimits kernel` and `fitlimits ranks`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from fitlimits.cli import output as out
from fitlimits.cli.output import column_option, columns_option, number, print_table

if TYPE_CHECKING:
    from fitlimits.analyses.results import Results

_ANSWERS = {
    "smoother": "People prefer smoother fits than marginal likelihood does",
    "rougher": "People prefer rougher fits than marginal likelihood does",
    "unclear": "No clear preference for smoother or rougher fits than marginal likelihood's",
}


def _limit(description: str) -> Any:
    return typer.Option(help=f"Drop people whose {description} this.")


def kernel(
    file: out.File,
    x: Annotated[str, column_option("The inputs.")] = "x",
    y: Annotated[str, column_option("The heights.")] = "y",
    by: Annotated[
        list[str] | None, columns_option("Learn a kernel for each. Default: task.")
    ] = None,
    min_time: Annotated[float | None, _limit("median response_time is under")] = None,
    max_time: Annotated[float | None, _limit("median response_time is over")] = None,
    max_roughness: Annotated[float | None, _limit("typical step, in sds of y, is over")] = None,
    json: out.Json = False,
    output: out.Output = None,
    plot: out.Plot = None,
) -> None:
    """Learn the kernel behind drawn curves. Columns: participant, task, given, x, y."""
    filters = {"min_time": min_time, "max_time": max_time, "max_roughness": max_roughness}
    out.Delivery(json, output, plot, file).analyse(
        "kernel", _show_kernels, x=x, y=y, by=by, **filters
    )


def ranks(
    file: out.File,
    by: out.By = None,
    json: out.Json = False,
    output: out.Output = None,
    plot: out.Plot = None,
) -> None:
    """Compare people's rankings with the GP's. Columns: participant, task, curve, rank."""
    out.Delivery(json, output, plot, file).analyse("ranks", _show_ranks, by=by)


def _show_kernels(results: "Results") -> None:
    rows = []
    for record in results:
        kernels = record["kernels"] or {}
        for name, fit in (kernels | {"rbf, given points alone": record["given_kernel"]}).items():
            if fit:
                cells = {"people": record["participants"], "family": name, **_kernel_cells(fit)}
                rows.append((record["group"], cells | {"behind the best": _behind(record, name)}))
    print_table("Learned kernels", rows)
    print(
        "Held out: the log density of a drawn point, under a fit to other people; higher is better."
        "\nA mixture lists its components by weight, so the most visible period need not be first."
        "\nA length-scale or period far beyond the span of x just means long."
        "\n--json has every parameter."
    )


def _kernel_cells(fit: dict[str, Any]) -> dict[str, object]:
    scales = fit["lengthscale"] if isinstance(fit["lengthscale"], list) else [fit["lengthscale"]]
    return {
        "status": fit["status"],
        "length-scale": ", ".join(f"{scale:.4g}" for scale in scales),
        "period": ", ".join(f"{1 / f:.4g}" for f in fit.get("frequency", [])) or None,
        "signal sd": number(fit["signal_sd"], ".3g"),
        "noise sd": number(fit["noise_sd"], ".3g"),
        "held out": number(fit.get("held_out_score"), ".3f"),
    }


def _behind(record: dict[str, Any], name: str) -> str | None:
    if not record["best"] or name not in record["kernels"]:
        return None
    best, own = record["kernels"][record["best"]], record["kernels"][name]
    gap = best["held_out_score"] - own["held_out_score"]
    return "best" if own is best else f"{gap:.3f} ± {own['behind_best_se']:.3f}"


def _show_ranks(results: "Results") -> None:
    from fitlimits.analyses.results import group_name

    rows = [
        (
            record["group"],
            {
                "curve": name,
                "first place": number(curve["first_share"], ".0%", curve["first_share_interval"]),
                "mean rank": number(curve["mean_rank"], ".2f", curve["mean_rank_interval"]),
                "by marginal likelihood": number(curve["ml_rank"], ".2f"),
                "above the ML fit": number(
                    curve["above_ml_share"], ".0%", curve["above_ml_share_interval"]
                ),
            },
        )
        for record in results
        for name, curve in (record["curves"] or {}).items()
    ]
    print_table("Ranks, with 95% intervals over participants", rows)
    for record in results:
        if record["preference"]:
            where = f" ({group_name(record)})" if record["group"] else ""
            print(out.printable(f"{_ANSWERS[record['preference']]}{where}."))
