"""A fit in words: the model that was chosen, what is wrong with it, and what to try."""

from collections.abc import Iterator

import numpy as np

from fitlimits.analyses.lengthscale.fit import GroupFit
from fitlimits.analyses.lengthscale.series import Series
from fitlimits.lengthscales.checks import MissingTerm
from fitlimits.tables.rows import row_name

REGULAR = 0.1  # times between changes of level that vary by less than this share are a cycle's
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
    ("shorter than the points' spacing", "sample more densely"),
    ("far longer than their span", "sample a longer stretch"),
)


def model_in_words(fit: GroupFit, unit: str | None) -> str:
    """Return a phrase such as "smooth variation (RBF) about a line and a cycle of 7 days"."""
    mean, kernel = fit.found.mean, fit.found.recommended.process.kernel
    parts = ["a line" if len(fit.series.names) == 1 else "a plane"] * mean.line
    if cycle := mean.cycle:
        period, count = fit.series.span[0] / cycle.frequency, cycle.terms[-1] // 2 + 1
        length = f"{period:.4g} {unit}" if unit else f"period {period:.4g}"
        parts.append(f"a cycle of {length}" + f" with {count} harmonics" * (count > 1))
    return f"{_KERNELS.get(str(kernel), kernel)} about {' and '.join(parts) or 'a constant'}"


def warnings(fit: GroupFit) -> Iterator[str]:
    """Yield what limits the answer, what speaks against the model, and notes on the search."""
    series, found = fit.series, fit.found
    for name, ends in zip(series.names, found.open_ends, strict=True):
        if ends.any() and not (found.misfit and not fit.has_interval):  # the misfit is the cause
            doubts, remedies = np.array(_OPEN_ENDS)[ends].T
            drift = ends[1] and fit.options.trend in (None, "none")
            beside = "There may be only noise beside the line or cycle. " * bool(
                ends[0] and (found.mean.line or found.mean.cycle)
            )
            yield (
                f"The data cannot identify the length-scale of {name!r}: it could be "
                f"{' or '.join(doubts)}. {beside}The estimate and interval lean on the prior. To "
                f"settle it, {' and '.join(remedies)}"
                f"{', or try --trend linear if y drifts' * bool(drift)}."
            )
    if found.noiseless:
        yield (
            "The data show almost no noise, so they cannot identify the length-scale alone: it "
            "depends on the least noise allowed. If y was smoothed or interpolated, use the raw "
            "readings."
        )
    yield from _misfits(fit)
    if not fit.has_interval:
        yield "No interval is given, and the estimate only describes the closest model."
    elif found.misfit or found.noiseless:
        yield "The interval assumes the model that you gave, and so it may well miss."
    if rival := found.rival:
        best, other = (
            ", ".join(f"{scale:.4g}" for scale in mode.lengthscale * series.span)
            for mode in (found.modes[0], rival)
        )
        yield (
            f"The likelihood has rival maxima, at length-scales {best} and {other}, only "
            f"{found.modes[0].log_likelihood - rival.log_likelihood:.1f} apart in log likelihood. "
            "y may vary on two scales. Look at --plot"
            f"{', and quote the whole interval' * fit.has_interval}."
        )
    if found.maximum_status in _ML_FINDINGS:
        yield f"{_ML_FINDINGS[found.maximum_status]} Prefer the recommended estimate."


def _missing_term(term: MissingTerm, series: Series) -> str:
    mean = term.mean
    if mean.kind == "curve":
        return (
            "The series has a curved trend, or a second and much slower variation, which the "
            "length-scale partly describes. Subtract it, or try the log of y for steep growth. "
            "If it is a cycle whose length you know, give --period."
        )
    if mean.kind == "second cycle" and mean.cycle:
        periods = series.span[0] / np.sort([mean.cycle.frequency, mean.frequency])[::-1]
        return (
            f"The series has two cycles, with periods of about {_rounded(periods[0])} and "
            f"{_rounded(periods[1])}, and the model allows one. Subtract either, or average y over "
            "the shorter period."
        )
    if mean.kind == "changing cycle" and mean.cycle:
        return (
            f"A cycle with a period of about {_rounded(series.span[0] / mean.cycle.frequency)} "
            "changes in size or phase, and the length-scale partly describes that. Try the log of "
            "y if the cycle grows with y, or fit a part with --where."
        )
    return _offset(mean.columns[:, 0], _rounded(term.coefficient * series.spread, 2), series)


def _offset(column: np.ndarray, size: str, series: Series) -> str:
    """Describe an offset of this `size`, which the readings with a 1 in `column` have."""
    remedy = "Subtract the offset, or fit each level alone with --by."
    if len(series.names) > 1:
        return (
            f"y has two levels about {size} apart, as from two instruments with an offset or two "
            f"sides of a boundary, and the length-scales partly describe that. {remedy}"
        )
    switches = np.flatnonzero(np.diff(column)) + 1
    row, places = row_name(series.rows, series.rows[switches[0]]), series.data.x[switches, 0]
    if len(switches) == 1:
        return (
            f"y jumps at {row}, by about {size}, so the length-scale partly describes that jump. "
            "Subtract it, or fit each side alone with --where or --by."
        )
    periods = series.span[0] * (places[2:] - places[:-2])
    if len(periods) > 2 and periods.std() < REGULAR * periods.mean():
        remedy = (
            f"They recur with a period of about {_rounded(periods.mean())}, so this may also be a "
            "cycle with sharp edges. Subtract the offset, or the mean of y at each phase."
        )
    return (
        f"y has two levels about {size} apart, as from two instruments with an offset. It changes "
        f"level {len(switches)} times, first at {row}, and the length-scale partly describes "
        f"those changes. {remedy}"
    )


def _rounded(size: float, digits: int = 3) -> str:
    """Return so many significant digits, without an exponent at ordinary sizes."""
    return f"{float(f'{abs(size):.{digits}g}'):g}"


def _misfits(fit: GroupFit) -> Iterator[str]:
    misfit, options, rows = fit.found.misfit, fit.options, fit.series.rows
    if misfit.scatter:  # first, since it can also set off the other checks
        yield (
            f"The points scatter only {misfit.scatter:.2g} times as much as their errors imply. "
            "Check that --y-error holds standard deviations in the units of y, or leave it out."
        )
    if misfit.term and misfit.term.mean.kind != "trend":
        yield _missing_term(misfit.term, fit.series)
    if misfit.trend or (misfit.term and misfit.term.mean.kind == "trend"):
        yield (
            "The series has a trend, which a constant mean cannot follow, so the length-scale "
            "partly describes that trend. Try --trend linear."
        )
    if misfit.correlation:
        lag, size = misfit.correlation
        remedy = "Look at --plot for further cycles, one that drifts, or two scales of variation"
        if options.kernel != "auto" or options.period in (None, "none"):
            remedy = "Leave out --kernel and --period, to allow for a season or a rougher series"
        if len(np.unique(fit.series.data.x, axis=0)) < 0.75 * len(rows):
            remedy += ". If readings at the same x share an error, average them first"
        yield (
            f"The residuals are correlated ({size:+.2f} at a lag of {lag} point{'s' * (lag > 1)}), "
            f"so one length-scale does not describe this series. {remedy}."
        )
    if misfit.changing_variance:
        yield (
            "The scatter grows or shrinks along x, so one length-scale and one noise level do not "
            "describe this series. Try the log of y, give --y-error, or fit a part with --where."
        )
    if misfit.change and not (misfit.term or misfit.trend):  # which would explain it
        yield (
            "The series varies faster, or by more, in one part than in another (compare before "
            f"and after {row_name(rows, rows[misfit.change])}), so one length-scale does not "
            "describe it. Look at --plot for the change, and fit each part with --where or --by."
        )
    if misfit.outlier:
        place, size = misfit.outlier
        sign = "though no row stands out"
        if abs(size) > 3:
            row = row_name(rows, rows[place])
            sign = f"the largest is {abs(size):.1f} standard deviations, at {row}"
        remedy = "Look at --plot for outliers or jumps, or try the log of y"
        if (values := len(np.unique(fit.series.data.y))) < len(rows) / 3:
            remedy = (
                f"y takes only {values} values, so it may be rounded too coarsely or clipped. Use "
                "the raw readings, or average neighbouring ones"
            )
        yield f"The residuals are far from Gaussian ({sign}). {remedy}."
