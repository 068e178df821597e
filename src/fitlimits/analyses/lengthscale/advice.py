"""A fit in words: the model that was chosen, what is wrong with it, and what to try."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fitlimits.analyses.lengthscale.fit import GroupFit
from fitlimits.lengthscales.means import Term
from fitlimits.tables.columns import quoted
from fitlimits.tables.rows import row_name
from fitlimits.tables.times import Positions

NOTABLE = 1.5  # an interval that was widened by this factor gets a sentence
_KERNELS = {
    "rbf": "smooth variation (RBF)",
    "matern52": "fairly smooth variation (Matérn 5/2)",
    "matern32": "fairly rough variation (Matérn 3/2)",
    "matern12": "rough variation (Matérn 1/2)",
}
_ML_FINDINGS = {
    "no_signal": "Maximum likelihood finds only noise, and so has no length-scale.",
    "runaway": "Maximum likelihood runs away, and stands at a limit of the search.",
    "no_noise": "Maximum likelihood finds no noise, so its fit rests on the least noise allowed.",
    "not_converged": "The search for the maximum likelihood did not converge.",
}
_OPEN_ENDS = (
    "shorter than the points' spacing: sample more densely.",
    "far longer than their span, as if y changed little or steadily: sample a longer stretch.",
)


def model_in_words(fit: GroupFit, axis: Positions) -> str:
    """Return a phrase such as "smooth variation (RBF) about a line and a cycle of 7 days".

    `axis` is that of the first x column.
    """
    mean, series = fit.found.mean, fit.series

    def lasting(period: float) -> str:
        return f"{period:.4g} {axis.unit}" if axis.unit else f"period {period:.4g}"

    parts = ["a line" if len(series.names) == 1 else "a plane"] * mean.line
    if mean.curved:
        parts = ["a curved trend"]
    if cycle := mean.cycle:
        count, period = cycle.terms[-1] // 2 + 1, lasting(series.span[0] / cycle.frequency)
        parts.append(f"a cycle of {period}{f' with {count} harmonics' * (count > 1)}")
    size = series.spread * fit.found.recommended.coefficients[-1]
    match mean.term:
        case Term(kind="a second cycle", frequency=frequency):
            parts.append(f"a second of {lasting(series.span[0] / frequency)}")
        case Term(kind="a change in its cycle"):
            parts[-1] = parts[-1].replace("a cycle", "a changing cycle")
        case Term(kind="two levels"):
            parts.append(f"two levels {_rounded(abs(size))} apart")
    if jump := fit.jump:
        parts.append(f"a jump of {_rounded(jump[1])} at {place_on(axis, jump[0])}")
    if damped := fit.damped_period:
        process = f"a damped cycle of {lasting(damped)}"
    else:
        process = _KERNELS[str(fit.found.recommended.process.kernel)]
    return f"{process} about {' and '.join(parts) or 'a constant'}"


def place_on(axis: Positions, x: float) -> float | str:
    """Return `x` without the rounding errors of its scaling, and as an ISO date if it is one."""
    if axis.start is None:
        return float(f"{x:.11g}")
    moment = (pd.Timestamp(axis.start) + pd.Timedelta(days=x)).round("s")
    return str(moment).removesuffix(" 00:00:00")


def warnings(fit: GroupFit) -> Iterator[str]:
    """Yield what limits the answer, what speaks against the model, and notes on the search."""
    found = fit.found
    if found.open_ends.any() and fit.has_interval:
        yield _unidentified(fit)
    if found.noiseless:
        yield (
            "The data show almost no noise, so they cannot identify the length-scale alone: it "
            "depends on the least noise allowed. If y was smoothed or interpolated, use the raw "
            "readings."
        )
    yield from _findings(fit)
    if not fit.has_interval:
        yield "No length-scale is given, since its interval would be likely to miss."
    elif found.misfit:
        yield "The interval assumes the model that you gave, and so it may well miss."
    if found.maximum_status in _ML_FINDINGS:
        yield f"{_ML_FINDINGS[found.maximum_status]} Prefer the recommended estimate."


def _unidentified(fit: GroupFit) -> str:
    """Say which lengthscales have an open end, in one warning for all the columns."""
    names, mean, is_open = np.array(fit.series.names), fit.found.mean, fit.found.open_ends
    doubts = [
        f"For {quoted(names[own].tolist(), len(names))} it could be {doubt}"
        for own, doubt in zip(is_open.T, _OPEN_ENDS, strict=True)
        if own.any()
    ]
    if is_open[:, 0].any() and (mean.line or mean.cycle):
        doubts.append("There may be only noise beside the line or cycle.")
    if is_open[:, 1].any() and fit.options.trend in (None, "none"):
        doubts.append("If y drifts, try --trend linear.")
    return f"The data cannot identify a length-scale, so it leans on the prior. {' '.join(doubts)}"


def _rounded(size: float) -> str:
    """Return two significant digits, without an exponent at ordinary sizes."""
    return f"{float(f'{size:.2g}'):g}"


def _findings(fit: GroupFit) -> Iterator[str]:
    findings, options, rows = fit.found.findings, fit.options, fit.series.rows
    if findings.scatter:  # first, since it can also set off the other checks
        yield (
            f"The points scatter only {findings.scatter:.2g} times as much as their errors imply. "
            "Check that --y-error holds standard deviations in the units of y, or leave it out."
        )
    if mean := findings.term:
        name = mean.term.kind if mean.term else "a trend"
        remedy = "Leave out --trend" if mean.term else "Try --trend linear"
        yield (
            f"The series has {name}, which the options exclude, so the length-scale partly "
            f"describes that. {remedy}."
        )
    if findings.correlation:
        lag, size = findings.correlation
        remedy = "The half distance is that of all that the named terms leave"
        if options.kernel != "auto" or options.period in (None, "none"):
            remedy = "Leave out --kernel and --period, to allow for a season or a rougher series"
        if findings.swings:
            remedy = "If y swings from one point to the next, sample more densely"
        if len(np.unique(fit.series.data.x, axis=0)) < 0.75 * len(rows):
            remedy += ". If readings at the same x share an error, average them first"
        yield (
            f"The residuals are correlated ({size:+.2f} at a lag of {lag} point{'s' * (lag > 1)}), "
            f"as from a further cycle or a second scale of variation. {remedy}."
        )
    if findings.change and not findings.term:  # which would explain it
        yield (
            "The series varies faster in one part than in another (compare before and after "
            f"{row_name(rows, rows[findings.change])}), so one length-scale does not describe it. "
            "Look at --plot for the change, and fit each part with --where or --by."
        )
    if (factor := findings.dispersion**0.5) > NOTABLE:
        effect = f"the interval is about {factor:.1f} times as wide, in logs"
        if options.model_is_given:
            effect = "the interval, which assumes Gaussian noise, may be too narrow"
        yield (
            "The residuals are skewed, heavy-tailed or uneven, with the largest at "
            f"{row_name(rows, rows[findings.largest])}, so {effect}."
        )
