"""Fit one group's curves, and fill in its record: the kernels, their scores and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fitlimits.analyses.kernel.drawings import Drawings
from fitlimits.analyses.kernel.result import Empirical, FittedKernel, LearnedKernels, ScoredKernel
from fitlimits.human_kernel.conditional import Curve, by_design
from fitlimits.human_kernel.families import FAMILIES
from fitlimits.human_kernel.heterogeneity import BetweenPeople
from fitlimits.human_kernel.learning import Fit, Map, learn, repeated
from fitlimits.human_kernel.typical import typical_lengthscale
from fitlimits.human_kernel.uncertainty import (
    ABSORB_MISFIT,
    MIN_PEOPLE,
    UNLIKE,
    JackknifeEstimate,
    jackknife,
)
from fitlimits.intervals import Interval
from fitlimits.seeds import generator

RULED_OUT = 10  # a person is named if being held out costs this much log density per point


@dataclass(frozen=True)
class Learned:
    """One group's record, with the fits behind it, which the plot and the comparisons need.

    Attributes:
        record: What is reported, in the units of the data.
        drawings: The standardised curves.
        fits: Each family's fit, on the standard scale.
        estimates: For each family, the quantities that have an interval.
        given_alone: The RBF fit to the given points alone, if there are enough.
    """

    record: LearnedKernels
    drawings: Drawings
    fits: dict[str, Fit]
    estimates: dict[str, dict[str, JackknifeEstimate]]
    given_alone: Fit | None


def findings(
    names: Sequence[str], each: Map, drawings: Drawings, record: LearnedKernels
) -> Learned:
    """Fit the families in `names` to the drawings, and fill in the record.

    `each` maps a function over the families. Use the record in the result: in a worker process,
    `record` is only a copy.
    """
    curves, warnings = drawings.curves, record.warnings
    fits = learn(curves, names, partial(generator, 0, "kernel"), each=each)
    intervals = each(lambda name: _estimates(name, fits[name], drawings), fits)
    typicals = dict(zip(fits, each(lambda n: _typical(n, fits[n], drawings), fits), strict=True))
    same_as = repeated(fits)
    counts = np.bincount([c.person for c in curves], [len(c.x) - c.given for c in curves])
    shift = np.log(drawings.spread)  # densities in the units of y
    record.kernels, estimates = {}, {}
    if len(counts) == 1:
        warnings.append("With one participant nobody can be held out, so no family is scored.")
    if len(counts) < MIN_PEOPLE:
        warnings.append(f"Intervals need {MIN_PEOPLE} or more participants.")
    for (name, fit), (estimates[name], doubts) in zip(fits.items(), intervals, strict=True):
        quantities = drawings.quantities(FAMILIES[name], fit.parameters)
        if (found := typicals[name]) and found[1].greatest_sd > UNLIKE:  # the pooled fit hid that
            estimates[name] = {k: v for k, v in estimates[name].items() if k not in ABSORB_MISFIT}
        record.kernels[name] = ScoredKernel(
            **vars(_describe(name, fit, drawings)),
            given_noise_sd=quantities.get("given_noise_sd"),
            log_likelihood=fit.log_likelihood - counts.sum() * shift,
            same_as=same_as.get(name),
            intervals={
                f"{key}_interval": interval(estimates[name].get(key))
                for key in (() if FAMILIES[name].mixture else quantities)
            },
        )
        warnings += doubts + _fit_warnings(name, fit)
        if found:
            entry, (typical, spread) = record.kernels[name], found
            entry.typical_lengthscale, entry.lengthscale_spread = typical.point(), spread.median_sd
            entry.typical_lengthscale_interval = typical.interval()
            estimates[name]["typical_lengthscale"] = typical
    if any(
        "lengthscale" in found and "noise_sd" not in found and not fits[name].noiseless
        for name, found in estimates.items()
    ):
        warnings.append(
            "The curves do not rule out that people differ widely in their length-scales. One "
            "kernel for all then gives most weight to the roughest of them, and its noise sd takes "
            "up their misfit, so that has no interval."
        )

    _score(fits, counts, drawings, record)
    record.empirical = _empirical(drawings)
    return Learned(record, drawings, fits, estimates, _given_alone(drawings, record))


def _score(
    fits: dict[str, Fit], counts: np.ndarray, drawings: Drawings, record: LearnedKernels
) -> None:
    """Add the held-out scores and the best family to the record.

    `counts` has each person's number of drawn points. A score is a ratio of two sums over people,
    so its gap to the best gets the standard error of a ratio estimator.
    """
    kernels = record.kernels or {}
    scores = {name: fit.held_out for name, fit in fits.items() if fit.held_out is not None}
    rivals = [name for name in scores if not kernels[name].same_as]
    record.best = max(rivals, key=lambda name: scores[name].sum(), default=None)
    for name, own in scores.items():
        gaps, entry = scores[record.best or name] - own, kernels[name]
        residuals = gaps - counts * gaps.sum() / counts.sum()
        entry.held_out_score = own.sum() / counts.sum() - np.log(drawings.spread)
        entry.behind_best_se = residuals.std(ddof=1) * np.sqrt(len(counts)) / counts.sum()
        if (surprise := (fits[name].by_person - own) / counts).max() > RULED_OUT:
            record.warnings.append(
                f"The {name} fit to the others all but rules out the curves of participant "
                f"{drawings.people[surprise.argmax()]!r}, which decides its held-out score. Either "
                "that person is unlike the rest, or the people are too few for this family."
            )


def interval(estimate: JackknifeEstimate | None) -> Interval | None:
    """Return the estimate's 95% interval, or None if there is no estimate or no interval."""
    return estimate.interval() if estimate else None


def _describe(name: str, fit: Fit, drawings: Drawings) -> FittedKernel:
    """Return a fit's parameters in the units of the data, with its status."""
    shape = drawings.quantities(FAMILIES[name], fit.parameters)
    mean, signal_sd, noise_sd, _ = (
        shape.pop(key, None) for key in ("mean", "signal_sd", "noise_sd", "given_noise_sd")
    )
    shape.setdefault("lengthscale", None)
    status = "unidentified" if fit.doubt else "ok" if fit.converged[0] else "unconverged"
    return FittedKernel(shape, status, mean, signal_sd, noise_sd)


def _fit_warnings(name: str, fit: Fit) -> list[str]:
    found = []
    if fit.doubt:
        found.append(f"The curves cannot identify the {name} kernel: {fit.doubt}")
    elif not fit.converged[0]:
        found.append(f"The search for the {name} kernel stopped short of a maximum.")
    if fit.noiseless and not fit.doubt:
        found.append(f"The {name} fit has the least noise allowed, so its noise_sd is that limit.")
    if not fit.converged[1:].all():
        found.append(
            f"A {name} fit that held people out stopped short of a maximum, so its held-out "
            "score is in doubt."
        )
    return found


def _estimates(
    name: str, fit: Fit, drawings: Drawings
) -> tuple[dict[str, JackknifeEstimate], list[str]]:
    """Return the quantities that have an interval, by name, and any warnings.

    An unidentified linear family keeps its slope, which does not depend on the lengthscale.
    """
    family, people, warnings = FAMILIES[name], drawings.people, []
    usable = fit.converged[0] and len(people) >= MIN_PEOPLE and (family.linear or not fit.doubt)
    if not (usable and fit.curvature):
        return {}, []
    describe = partial(drawings.quantities, family)
    found = jackknife(drawings.curves, people, family, fit.parameters, fit.curvature, describe)
    if not found:
        warnings.append(
            f"The {name} kernel has no intervals: a fit without one participant stopped short of "
            "a maximum."
        )
    elif not (fit.doubt or family.bare or found["lengthscale"].interval()):
        warnings.append(
            f"The {name} length-scale has no interval: the participants are too few, or too "
            "unlike, to bound it."
        )
    if fit.noiseless:
        found.pop("noise_sd", None)
    return {key: found[key] for key in found if key == "slope" or not fit.doubt}, warnings


def _typical(
    name: str, fit: Fit, drawings: Drawings
) -> tuple[JackknifeEstimate, BetweenPeople] | None:
    """Return the median person's lengthscale in the units of x, and the spread, if there is one.

    A family of several scales has none: its pooled shape already takes up how people differ.
    """
    family, people = FAMILIES[name], drawings.people
    if family.bare or family.size > 1 + 2 * family.linear or fit.doubt or not fit.converged[0]:
        return None
    if len(people) < MIN_PEOPLE:
        return None
    estimate, spread = typical_lengthscale(drawings.curves, people, family, fit.parameters)
    return replace(estimate, value=estimate.value + np.log(drawings.span)), spread


def _given_alone(drawings: Drawings, record: LearnedKernels) -> Fit | None:
    """Fit an RBF kernel to the distinct sets of given points, and note it in the record."""
    # The same heights are the same evidence, even where x differs a little between people.
    shown = {c.y[: c.given].tobytes(): c for c in drawings.curves}
    given = [Curve(0, c.x[: c.given], c.y[: c.given], 0) for c in shown.values()]
    if not (given := [curve for curve in given if len(set(curve.x)) >= 3]):
        return None
    fit = learn(given, ["rbf"], partial(generator, 0, "kernel"))["rbf"]
    record.given_kernel = _describe("rbf", fit, drawings)
    if fit.doubt:
        record.warnings.append(f"The given points alone cannot identify a kernel: {fit.doubt}")
    elif not fit.converged[0]:
        record.warnings.append("The fit to the given points alone stopped short of a maximum.")
    return fit


def _empirical(drawings: Drawings) -> Empirical | None:
    """Return the sample mean and covariance of the curves, if at least half share their x."""
    grids = by_design([Curve(c.person, c.x[c.given :], c.y[c.given :], 0) for c in drawings.curves])
    shared = max(grids, key=len)
    if len(shared) < max(2, len(drawings.curves) / 2):
        return None
    y = drawings.centre + drawings.spread * np.array([curve.y for curve in shared])
    x = drawings.origin + drawings.span * shared[0].x
    return Empirical(len(y), x.round(9), y.mean(0), np.atleast_2d(np.cov(y.T)))
