"""`fitlimits ceiling` and `fitlimits plan`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import fitlimits
from fitlimits.cli import output as out
from fitlimits.cli.output import column_option, columns_option, number, print_table, span

if TYPE_CHECKING:
    from fitlimits.analyses.results import Results


def ceiling(
    file: out.File,
    stimulus: Annotated[list[str] | None, columns_option("What is the same on every pass.")] = None,
    response: Annotated[str | None, column_option("The answers: any two labels.")] = None,
    by: out.By = None,
    trial: Annotated[
        list[str] | None, columns_option("What identifies a trial of several rows.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The label whose probability is predicted.")
    ] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option(metavar="LABELS", help="Codes for no response, besides empty and NA."),
    ] = None,
    predictions: Annotated[
        list[str] | None, columns_option("Cross-validated probabilities, one column a model.")
    ] = None,
    passes: Annotated[str | None, column_option("For one row a stimulus: times shown.")] = None,
    positives: Annotated[str | None, column_option("For one row a stimulus: yes answers.")] = None,
    json: out.Json = False,
    output: out.Output = None,
    plot: out.Plot = None,
) -> None:
    """Estimate the lowest deviance that any model of yes/no responses could reach."""
    out.Delivery(json, output, plot, file).analyse(
        "ceiling",
        _show_ceiling,
        stimulus=stimulus,
        response=response,
        by=by,
        trial=trial,
        positive=positive,
        missing=missing,
        predictions=predictions,
        passes=passes,
        positives=positives,
    )


def plan(
    trials: Annotated[int, typer.Option(help="The budget: trials of one observer.")],
    consistency: Annotated[float, typer.Option(help="How often two passes should agree.")],
    json: out.Json = False,
    output: out.Output = None,
    plot: out.Plot = None,
) -> None:
    """Show how wide the interval will be for each split of the trials into stimuli and passes."""
    delivery = out.Delivery(json, output, plot)
    results = fitlimits.plan(trials=trials, consistency=consistency, progress=True)
    delivery.deliver(results, _show_plan)


def _show_ceiling(results: "Results") -> None:
    from fitlimits.analyses.ceiling.models import CAUTION

    print_table("Trials, with 95% intervals", ((r["group"], _design(r)) for r in results))
    print_table(
        "The oracle's deviance, in total", ((r["group"], _oracle(r, ".1f")) for r in results)
    )
    usable = [record for record in results if record["per_trial"]]
    print_table("The same, a trial", ((r["group"], _oracle(r["per_trial"], ".3f")) for r in usable))
    if any(r["sharp_upper"] - r["sharp_lower"] < 1e-3 * r["trials"] for r in usable):
        print("Sharp bounds that meet still have sampling error: quote the interval around them.\n")
    if usable[0]["models"]:
        label = usable[0]["positive"]
        print_table(
            f"Models, read as the probability of {'a positive' if label is None else repr(label)}",
            ((r["group"], _model(*model)) for r in usable for model in r["models"].items()),
        )
        print(CAUTION)


def _design(record: dict[str, Any]) -> dict[str, object]:
    counts = [f"{n} × {passes}" for passes, n in record["stimuli_by_passes"].items()]
    lines = (", ".join(counts[i : i + 5]) for i in range(0, len(counts), 5))
    return {
        "trials": record["trials"],
        "missing": record["missing"],
        "stimuli × passes": tuple(lines),
        "consistency": number(record["consistency"], ".4f", record["consistency_interval"]),
        "best model's agreement": span(record["model_consistency_bounds"], ".3f"),
    }


def _oracle(values: dict[str, Any], form: str) -> dict[str, object]:
    return {
        "beta estimate": number(values["beta"], form, values["beta_interval"]),
        "paper's bounds": span([values["lower"], values["upper"]], form),
        "sharp bounds": span([values["sharp_lower"], values["sharp_upper"]], form),
        "95% around them": span(values["bounds_interval"], form),
    }


def _model(name: str, score: dict[str, Any]) -> dict[str, object]:
    return {
        "model": name,
        "deviance": number(score["deviance"], ".1f"),
        "a trial": number(score["deviance_per_trial"], ".3f"),
        "share explained": number(score["share"], ".1%", score["share_interval"]),
        "without the beta law": span(score["share_bounds_interval"], ".1%"),
    }


def _show_plan(results: "Results") -> None:
    rows = [
        {
            "passes": design["passes"],
            "repeated stimuli": design["repeated_stimuli"],
            "shown once": design["single_trials"],
            "width of the 95% interval": f"{design['width']:.1f} ± {design['width_se']:.1f}",
            "a trial": f"{design['width_per_trial']:.3f}",
            "of the sharp bounds": f"{design['sharp_width']:.1f}",
            "of the beta interval": f"{design['beta_width']:.1f}",
        }
        for design in results
    ]
    print_table("Expected widths, in total deviance (± 1 standard error)", (({}, r) for r in rows))
    best = min(results, key=lambda design: design["width"])
    print(
        f"Narrowest: {best['repeated_stimuli']} stimuli with {best['passes']} passes. "
        "More passes leave fewer stimuli to fit a model to."
    )
