"""What `ceiling` prints."""

from fitlimits.analyses.ceiling.models import CAUTION
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import (
    BASELINES,
    in_order,
)
from fitlimits.analyses.ceiling.sentences import about_comparison, about_model
from fitlimits.analyses.printing import number, print_table, printable, span
from fitlimits.analyses.results import Record, Results, group_name


def show(results: Results, options: Options) -> None:
    """Print a sentence for each model, then the design, the oracle and the models' scores."""
    if options.summary:
        _show_summary(results[0])
        return
    records = in_order(results)
    usable = [record for record in records if record["per_trial"]]
    for record in usable:
        _say(group_name(record["group"]), _sentences(record))
    print_table("Trials, with 95% intervals", ((r["group"], _design(r)) for r in records))
    beta = usable[0]["options"] == 2
    print_table(
        "The oracle's deviance, in total",
        ((r["group"], _oracle(r, ".1f", beta)) for r in records),
    )
    print_table(
        "The same, a trial", ((r["group"], _oracle(r["per_trial"], ".3f", beta)) for r in usable)
    )
    if any(r["per_trial"]["sharp_upper"] - r["per_trial"]["sharp_lower"] < 1e-3 for r in usable):
        print("Sharp bounds that meet still have sampling error: quote the interval around them.\n")
    if usable[0]["models"]:
        label = repr(usable[0]["positive"]) if usable[0]["positive"] else "a positive"
        print_table(
            f"Models, read as the probability of {label if beta else 'the response given'}",
            (
                (r["group"], _model(n, score, beta))
                for r in usable
                for n, score in r["models"].items()
            ),
        )
        print(CAUTION)
        if len(usable) > 1:
            print("For one result over all groups, add --summary.")


def _show_summary(summary: Record) -> None:
    _say(f"Over {summary['groups']} groups, with the group as the unit", _sentences(summary))
    beta = summary["beta"] is not None
    consistency = number(summary["consistency"], ".4f", summary["consistency_interval"])
    design = {"groups": summary["groups"], "trials": summary["trials"], "consistency": consistency}
    row = design | _oracle(summary["per_trial"], ".3f", beta)
    print_table("The oracle's deviance a trial, with 95% intervals over groups", [({}, row)])
    if summary["models"]:
        rows = [
            _model(name, score, beta)
            | {"p < 0.05 in": f"{score['groups_rejected']} of {score['groups']}"}
            for name, score in summary["models"].items()
        ]
        print_table("Models, summed over groups", (({}, row) for row in rows))
    if summary["comparisons"]:
        rows = [
            {
                "a": c["a"],
                "b": c["b"],
                "groups": c["groups"],
                "a better": c["a_better"],
                "b better": c["b_better"],
            }
            for c in summary["comparisons"]
        ]
        print_table("Groups in which a paired test parts two models", (({}, row) for row in rows))
    if summary["models"]:
        print(CAUTION)


def _sentences(record: Record) -> list[str]:
    own = {name: score for name, score in record["models"].items() if name not in BASELINES}
    models = [about_model(name, score) for name, score in own.items()]
    return models + [about_comparison(comparison) for comparison in record["comparisons"]]


def _say(heading: str, sentences: list[str]) -> None:
    if sentences and heading:
        sentences = [f"{heading}:", *(f"  {sentence}" for sentence in sentences)]
    if sentences:
        print(*map(printable, sentences), sep="\n", end="\n\n")


def _design(record: Record) -> dict[str, object]:
    counts = [f"{n} × {passes}" for passes, n in record["stimuli_by_passes"].items()]
    lines = (", ".join(counts[i : i + 5]) for i in range(0, len(counts), 5))
    return {
        "trials": record["trials"],
        "missing": record["missing"],
        "stimuli × passes": tuple(lines),
        "consistency": number(record["consistency"], ".4f", record["consistency_interval"]),
        "best model's agreement": span(record["model_consistency_bounds"], ".3f"),
    }


def _oracle(values: Record, form: str, beta: bool) -> dict[str, object]:
    estimate = (
        {"beta estimate": number(values["beta"], form, values["beta_interval"])} if beta else {}
    )
    return estimate | {
        "paper's bounds" if beta else "from consistency": span(
            [values["lower"], values["upper"]], form
        ),
        "sharp bounds": span([values["sharp_lower"], values["sharp_upper"]], form),
        "95% around them": span(values["bounds_interval"], form),
    }


def _model(name: str, score: Record, beta: bool) -> dict[str, object]:
    variance, bounds = (
        score["variance_share_interval"],
        span(score["share_bounds_interval"], "z.1%"),
    )
    shares = {"deviance share": bounds}
    if beta:
        share = number(score["share"], "z.1%", score["share_interval"])
        shares = {"deviance share": share, "without the beta law": bounds}
    known = score["variance_share"] is not None
    return {
        "model": name,
        "deviance": number(score["deviance"], ".1f"),
        "a trial": number(score["deviance_per_trial"], ".3f"),
        "above the oracle": span(score["gap_interval"], ".1f"),
        "p": _p(score["gap_p"]),
        "variance share": (
            number(score["variance_share"], "z.1%", variance) if known else span(variance, "z.1%")
        ),
        **shares,
    }


def _p(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p, ".3f")
