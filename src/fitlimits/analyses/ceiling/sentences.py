"""One plain sentence for each model and each comparison, fit to quote."""

from fitlimits.analyses.ceiling.result import LEVEL
from fitlimits.analyses.results import Record


def about_model(name: str, score: Record) -> str:
    """Say how much a model explains, and whether it is at the ceiling."""
    if score["deviance"] is None:
        return f"{name}: {score['note']}"
    if score["gap_interval"] is None or score["gap_p"] is None:
        return f"{name} has no interval, since there is only one stimulus."
    if score["beats_oracle"]:
        return (
            f"{name} has no ceiling here: it does better than the oracle could, or its errors "
            "differ between passes more than independent passes allow. " + (score.get("note") or "")
        )
    low, high = (f"{end:z.3f}" for end in gap_a_trial(score))
    gap = f"{low} to {high}" if score["gap_interval"][0] else f"at most {high}"
    verdict, end = "falls short of" if score["gap_p"] < LEVEL else "cannot be told from", "."
    if score["gap_interval"][0] < 0:
        verdict = "misses part of" if score["gap_p"] < LEVEL else "is not shown to miss any of"
        verdict += " what is known to"
        end = "; it varies between passes, so it can beat the oracle."
    explains = ""
    if ends := score["variance_share_interval"]:
        between = f"{_percent(ends[0])} to {_percent(ends[1])}"
        explains = f"explains {between} of the explainable variance (95% CI) and "
        if score["variance_share"] is not None:
            share = _percent(score["variance_share"])
            explains = f"explains {share} of the explainable variance (95% CI {between}) and "
    if score["variance_share"] is None:
        end += " " + score["note"]
    return (
        f"{name} {explains}{verdict} the oracle ({_p_is(score['gap_p'])}), with a deviance "
        f"{gap} a trial above it (95% CI){end}"
    )


def about_comparison(comparison: Record, record: Record) -> str:
    """Say which of two of a record's models is better."""
    a, b, difference, p = (comparison[key] for key in ("a", "b", "difference", "p_adjusted"))
    if comparison["interval"] is None or p is None:
        return f"{a} and {b} cannot be compared: that needs two scores on several stimuli."
    low, high = comparison["interval"]
    if difference < 0:
        a, b, difference, low, high = b, a, -difference, -high, -low
    trials, unit = record["trials"], "a trial"
    if comparison.get("groups") != record.get("groups"):
        trials, unit = 1, f"in total over {comparison['groups']} groups"
    verdict = f"{b} is better than {a}" if p < LEVEL else f"{b} cannot be told from {a}"
    adjusted = "adjusted " * (len(record["comparisons"]) > 1)
    return (
        f"{verdict} ({adjusted}{_p_is(p)}): its deviance is lower by {difference / trials:z.3f} "
        f"{unit} (95% CI {low / trials:z.3f} to {high / trials:z.3f})."
    )


def gap_a_trial(score: Record) -> list[float]:
    """Return the ends of a model's gap on one trial, if it has them."""
    one_trial = score["deviance"] and score["deviance_per_trial"] / score["deviance"]
    return [end * one_trial for end in score["gap_interval"] or []]


def p_value(p: float | None) -> str:
    """Give a p as journals print it."""
    return "–" if p is None else "<0.001" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def _p_is(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p_value(p)}"


def _percent(share: float) -> str:
    if 0.9995 <= share < 1:
        return "just under 100%"
    return f"{share:z.1%}" if 0.99 < share < 1.01 else f"{share:z.0%}"
