"""What `ceiling` prints."""

from fitlimits.analyses.ceiling.models import CAUTION
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.result import Ceiling, Deviances, ModelScore
from fitlimits.analyses.printing import number, print_table, span
from fitlimits.analyses.results import Results


def show(results: Results, options: Options) -> None:
    """Print the design, the oracle's deviance and the models' scores."""
    records = results.records
    print_table("Trials, with 95% intervals", ((r.group, _design(r)) for r in records))
    print_table(
        "The oracle's deviance, in total", ((r.group, _oracle(r.total, ".1f")) for r in records)
    )
    usable = [record for record in records if record.per_trial]
    print_table("The same, a trial", ((r.group, _oracle(r.per_trial, ".3f")) for r in usable))
    if any(r.per_trial.sharp_upper - r.per_trial.sharp_lower < 1e-3 for r in usable):
        print("Sharp bounds that meet still have sampling error: quote the interval around them.\n")
    if usable[0].models:
        label = usable[0].positive
        print_table(
            f"Models, read as the probability of {'a positive' if label is None else repr(label)}",
            ((r.group, _model(*model)) for r in usable for model in r.models.items()),
        )
        print(CAUTION)


def _design(record: Ceiling) -> dict[str, object]:
    counts = [f"{n} × {passes}" for passes, n in record.stimuli_by_passes.items()]
    lines = (", ".join(counts[i : i + 5]) for i in range(0, len(counts), 5))
    return {
        "trials": record.trials,
        "missing": record.missing,
        "stimuli × passes": tuple(lines),
        "consistency": number(record.consistency, ".4f", record.consistency_interval),
        "best model's agreement": span(record.model_consistency_bounds, ".3f"),
    }


def _oracle(values: Deviances, form: str) -> dict[str, object]:
    return {
        "beta estimate": number(values.beta, form, values.beta_interval),
        "paper's bounds": span([values.lower, values.upper], form),
        "sharp bounds": span([values.sharp_lower, values.sharp_upper], form),
        "95% around them": span(values.bounds_interval, form),
    }


def _model(name: str, score: ModelScore) -> dict[str, object]:
    return {
        "model": name,
        "deviance": number(score.deviance, ".1f"),
        "a trial": number(score.deviance_per_trial, ".3f"),
        "share explained": number(score.share, ".1%", score.share_interval),
        "without the beta law": span(score.share_bounds_interval, ".1%"),
    }
