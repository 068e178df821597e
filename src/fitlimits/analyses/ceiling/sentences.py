"""One plain sentence for each model and each comparison, fit to quote."""

from fitlimits.analyses.ceiling.result import LEVEL
from fitlimits.analyses.results import Record


def about_model(name: str, score: Record) -> str:
    """Say how much a model explains, and whether it is at the ceiling."""
    if score["deviance"] is None:
        return f"{name}: {score['note']}"
    if score["gap_interval"] is None or score["gap_p"] is None:
        return (
            f"{name} has a deviance of {score['deviance']:.1f}, and one stimulus gives no interval."
        )
    if score["beats_oracle"]:
        return (
            f"{name} has no ceiling here: it does better than the oracle could, or its errors "
            "differ between passes more than independent passes allow."
        )
    low, high = (_amount(end) for end in score["gap_interval"])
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
        f"{name} {explains}{verdict} the oracle ({_p_is(score['gap_p'])}), with a total deviance "
        f"{gap} above it (95% CI){end}"
    )


def about_comparison(comparison: Record) -> str:
    """Say which of two models is better."""
    a, b, difference, p = (
        comparison["a"],
        comparison["b"],
        comparison["difference"],
        comparison["p"],
    )
    if (ends := comparison["interval"]) is None or difference is None or p is None:
        return f"{a} and {b} cannot be compared: that needs two scores on several stimuli."
    if difference < 0:
        a, b, difference, ends = b, a, -difference, [-ends[1], -ends[0]]
    verdict = f"{b} is better than {a}" if p < LEVEL else f"{b} cannot be told from {a}"
    return (
        f"{verdict} ({_p_is(p)}): its deviance is lower by {_amount(difference)} "
        f"(95% CI {_amount(ends[0])} to {_amount(ends[1])})."
    )


def _p_is(p: float) -> str:
    """Give a p as journals print it."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def _amount(deviance: float) -> str:
    return f"{deviance:z,.1f}" if abs(deviance) < 100 else f"{deviance:,.0f}"


def _percent(share: float) -> str:
    if 0.9995 <= share < 1:
        return "just under 100%"
    return f"{share:z.1%}" if 0.99 < share < 1.01 else f"{share:z.0%}"
