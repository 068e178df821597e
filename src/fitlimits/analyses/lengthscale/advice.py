"""The status of a fit, and warnings that say what is wrong with it and what to try."""

from collections.abc import Iterator

import numpy as np

from fitlimits.analyses.lengthscale.series import Series
from fitlimits.lengthscales.assessment import Assessment
from fitlimits.tables.rows import row_name

_ML_FINDINGS = {
    "no_signal": "Maximum likelihood finds only noise, and stands at the search's lower limit.",
    "runaway": "Maximum likelihood runs away, and stands at a limit of the search.",
    "no_noise": "Maximum likelihood finds no noise, so its fit rests on the least noise allowed.",
    "not_converged": "The search for the maximum likelihood did not converge.",
}
_OPEN_ENDS = (
    ("shorter than the points' spacing", "sample more densely"),
    ("far longer than their span", "sample a longer stretch"),
)


def status(found: Assessment) -> str:
    """Return the gravest doubt about the recommended estimate, or "ok"."""
    if found.open_ends.any():
        return "unidentified"
    return "no_noise" if found.noiseless else "misfit" if found.misfit else "ok"


def warnings(series: Series, found: Assessment, has_trend: bool) -> Iterator[str]:
    """Yield what limits the answer, what speaks against the model, and notes on the search."""
    for name, ends in zip(series.names, found.open_ends, strict=True):
        if ends.any():
            doubts, remedies = np.array(_OPEN_ENDS)[ends].T
            drift = ", or try --trend linear if y drifts" * bool(ends[1] and not has_trend)
            yield (
                f"The data cannot identify the length-scale of {name!r}: it could be "
                f"{' or '.join(doubts)}. The estimate and interval lean on the prior. To settle "
                f"it, {' and '.join(remedies)}{drift}."
            )
    if found.noiseless:
        yield (
            "The data show almost no noise, so they cannot identify the length-scale alone: it "
            "depends on the least noise allowed, and the interval does not include that doubt. If "
            "y was smoothed or interpolated, use the raw readings; or try a rougher --kernel."
        )
    yield from _misfits(series, found)
    if rival := found.rival:
        best, other = (
            ", ".join(f"{scale:.4g}" for scale in mode.lengthscale * series.span)
            for mode in (found.modes[0], rival)
        )
        yield (
            f"The likelihood has rival maxima, at length-scales {best} and {other}, only "
            f"{found.modes[0].log_likelihood - rival.log_likelihood:.1f} apart in log likelihood. "
            "y may vary on two scales, and the estimate may fit neither. Look at --plot, quote the "
            "whole interval, and try a rougher --kernel."
        )
    if found.maximum_status in _ML_FINDINGS:
        yield f"{_ML_FINDINGS[found.maximum_status]} Prefer the recommended estimate."
    if found.effective_samples < 100:
        yield (
            f"The interval is rough: only {found.effective_samples:.0f} effective samples. Try "
            "fewer x columns."
        )


def _misfits(series: Series, found: Assessment) -> Iterator[str]:
    misfit = found.misfit
    if misfit.scatter:  # first, since it can also set off the other checks
        yield (
            f"The points scatter only {misfit.scatter:.2g} times as much as their errors imply. "
            "Check that --y-error holds standard deviations in the units of y, or leave it out."
        )
    if misfit.trend:
        yield (
            "The series has a trend, which a constant mean cannot follow, so the length-scale "
            "partly describes that trend. Try --trend linear."
        )
    if misfit.correlation:
        lag, size = misfit.correlation
        yield (
            f"The residuals are correlated ({size:+.2f} at a lag of {lag} point{'s' * (lag > 1)}), "
            "so one length-scale does not describe this series, and the interval is too narrow. "
            "Subtract any season or cycle first, or try another --kernel."
        )
    if misfit.outlier:
        place, size = misfit.outlier
        row = row_name(series.rows, series.rows[place])
        sign = "though no row stands out"
        if abs(size) > 3:
            sign = f"the largest is {abs(size):.1f} standard deviations, at {row}"
        yield (
            f"The residuals are far from Gaussian ({sign}), so the interval may mislead. Look at "
            "--plot for outliers, jumps or a cycle; try the log of y, or --kernel matern12."
        )
