"""95% intervals for a kernel's parameters, and for two kernels' ratios, with people as the unit.

The target is the fit to very many such people. The half-width of an interval is

    max(t · √(jackknife variance + heterogeneity variance), 1.96 · standard error by the Hessian),

where t is Student's quantile, and positive parameters are on the log scale.

The jackknife refits without each person in turn. It is too narrow when
people differ, because the pooled fit hangs on the roughest of them, whom a sample often lacks. The
heterogeneity variance allows for those unseen people. It is τ² / n for n people whose own log
parameter has the variance τ² (see `heterogeneity.py`). The last term matters where a few people
happen to agree, or where the likelihood is so flat that no refit moves.

The likelihood of unlike people often has a shoulder, where a longer lengthscale and more noise fit
nearly as well. So each end of the lengthscale's interval is moved out as far as the profile
likelihood allows, after scaling it to the same variance (a Rao–Scott correction).

This is a cautious rule and no theorem. benchmarks/kernel_coverage.py measures its coverage.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from fitlimits.human_kernel.conditional import (
    GIVEN_NOISE,
    NOBODY,
    NOISE,
    OWN,
    VARIANCE,
    ConditionalLikelihood,
    Curve,
)
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.heterogeneity import OFFSETS, BetweenPeople, between_people
from fitlimits.human_kernel.search import Search
from fitlimits.human_kernel.solver import Sums
from fitlimits.intervals import Z95, Interval

MIN_PEOPLE = 3
MAX_BLOCKS = 64  # more people than this are left out several at a time
WIDEST = np.log(100)  # an interval that reaches further than this factor each way says nothing
SIGNED = ("mean", "slope")  # every other quantity is positive, and is handled as its log
# These absorb the misfit of people who are rougher than the pooled kernel, whom a sample may lack.
# So their intervals widen by as much as they move when the log lengthscale is held off by its sd
# between people. If that sd may be over UNLIKE, rare people decide them and they get no interval.
ABSORB_MISFIT, UNLIKE = ("noise_sd", "given_noise_sd", "alpha"), 0.5
PAIRED_SHARE = 0.25  # of the heterogeneity, which stays in a comparison within people
PROFILED = np.array([2, 2.5, 3])  # standard errors from the estimate; see `_profile_reach`


@dataclass(frozen=True)
class JackknifeEstimate:
    """One quantity, with what its interval is computed from.

    Attributes:
        value: The estimate if the quantity is `signed`, and otherwise its log.
        signed: Whether the quantity can be negative.
        shifts: For the names of each block of people, the change in `value` when they are left
            out, scaled so that the squares sum to the jackknife variance.
        heterogeneity: The variance that is added for people unlike those in the sample.
        hessian_error: The standard error by the observed information.
        degrees_of_freedom: Of Student's t.
        reach: The least distances from `value` to the lower and the upper end.
        unpaired: A further variance, none of which cancels in a comparison within people.
    """

    value: float
    signed: bool
    shifts: dict[tuple[str, ...], float]
    heterogeneity: float
    hessian_error: float
    degrees_of_freedom: int
    reach: tuple[float, float] = (0.0, 0.0)
    unpaired: float = 0.0

    def minus(self, other: "JackknifeEstimate") -> "JackknifeEstimate":
        """Return the difference, which on the log scale is a ratio.

        People who are in both estimates count as paired: their shifts are subtracted, and most
        of their heterogeneity cancels.
        """
        blocks = self.shifts | other.shifts
        paired = len(self.shifts.keys() & other.shifts.keys()) * (1 - PAIRED_SHARE)
        return JackknifeEstimate(
            self.value - other.value,
            self.signed,
            {key: self.shifts.get(key, 0) - other.shifts.get(key, 0) for key in blocks},
            sum(each.heterogeneity * (1 - paired / len(each.shifts)) for each in (self, other)),
            float(np.hypot(self.hessian_error, other.hessian_error)),
            min(self.degrees_of_freedom, other.degrees_of_freedom),
            unpaired=self.unpaired + other.unpaired,
        )

    def point(self) -> float:
        """Return the estimate on the quantity's own scale."""
        return self.value if self.signed else float(np.exp(self.value))

    def standard_error(self) -> float:
        """Return the root of all the variances together."""
        of_jackknife = sum(shift**2 for shift in self.shifts.values())
        return float(np.sqrt(of_jackknife + self.heterogeneity + self.unpaired))

    @property
    def half_width(self) -> float:
        """That of the interval, before any `reach`."""
        quantile = stdtrit(self.degrees_of_freedom, 0.975)
        return max(quantile * self.standard_error(), Z95 * self.hessian_error)

    def interval(self) -> Interval | None:
        """Return the 95% interval, or None if the curves hardly bound the quantity."""
        below, above = (max(self.half_width, least) for least in self.reach)
        if self.signed:
            return Interval(self.value - below, self.value + above)
        if not max(below, above) <= WIDEST:
            return None
        return Interval(np.exp(self.value - below), np.exp(self.value + above))


def jackknife(
    curves: Sequence[Curve],
    people: Sequence[str],
    family: Family,
    parameters: np.ndarray,
    curvature: Curvature,
    describe: Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]],
) -> dict[str, JackknifeEstimate]:
    """Refit without each block of people, and return an estimate of each named quantity.

    Args:
        curves: Everyone's curves.
        people: The name of each `Curve.person`.
        family: The family that was fitted.
        parameters: The fit to everyone, as a flat array.
        curvature: The Hessian at that fit.
        describe: Takes parameters × fits, and booleans of people × fits that say whom each fit
            used. Returns, by name, an array of each quantity's value in those fits.

    Returns:
        Nothing if a refit does not converge. A quantity that cannot be bounded is left out.
    """
    variances, spread = _heterogeneity(curves, len(people), family, parameters)
    blocks = min(len(people), MAX_BLOCKS)
    search, left_out = Search(curves, family, blocks), np.arange(blocks)
    starts = parameters[GIVEN_NOISE:, None].repeat(blocks, 1)
    covariances = curvature.covariance[..., None].repeat(blocks, -1)
    refits, _, converged = search.maximise(starts, left_out, covariances)
    if not converged.all():
        return {}
    members, estimates = [tuple(people[block::blocks]) for block in range(blocks)], {}
    position, held = parameters[GIVEN_NOISE:], np.empty((len(parameters), 0))
    if 0 < spread <= UNLIKE:
        held, _ = _held(search, position, curvature, np.array([-spread, spread]))
    columns = np.hstack([parameters[:, None], refits, held, curvature.nearby])
    kept = np.arange(len(people))[:, None] % blocks != np.arange(columns.shape[1]) - 1
    for name, values in describe(columns, kept).items():
        values = values if name in SIGNED else np.log(values)
        (value,), refitted, moved, nearby = np.split(values, np.cumsum([1, blocks, held.shape[1]]))
        shifts = dict(zip(members, (refitted - value) * np.sqrt(1 - 1 / blocks), strict=True))
        added, error = variances.get(name, 0.0) / len(people), curvature.error(nearby)
        own = JackknifeEstimate(value, name in SIGNED, shifts, added, error, blocks - 1)
        if name not in ABSORB_MISFIT:
            estimates[name] = own
        elif spread <= UNLIKE:
            below, above = value - moved.min(initial=value), moved.max(initial=value) - value
            estimates[name] = replace(own, reach=(below + own.half_width, above + own.half_width))
    if (found := estimates.get("lengthscale")) and found.interval():
        reach = _profile_reach(search, position, curvature, found)
        estimates["lengthscale"] = replace(found, reach=reach)
    return estimates


def _profile_reach(
    search: Search, position: np.ndarray, curvature: Curvature, estimate: JackknifeEstimate
) -> tuple[float, float]:
    """Return how far the log lengthscale's profile interval reaches below and above the estimate.

    That interval has the values at which √(2·loss of log likelihood) is under 1.96 times the ratio
    of the standard error to the Hessian's. It is cut off at the last of PROFILED.
    """
    distances = PROFILED * estimate.standard_error()
    values = _held(search, position, curvature, np.concatenate([[0], -distances, distances]))[1]
    roots = np.sqrt(2 * (values[0] - values[1:]).clip(0)).reshape(2, -1)
    limit = Z95 * max(estimate.standard_error() / estimate.hessian_error, 1)
    below, above = (np.interp(limit, np.maximum.accumulate(side), distances) for side in roots)
    return float(below), float(above)


def _held(
    search: Search, position: np.ndarray, curvature: Curvature, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Refit with the log lengthscale moved by each step. Return parameters and log likelihoods."""
    own, starts = OWN - GIVEN_NOISE, position[:, None].repeat(len(steps), 1)
    starts[own] = np.clip(starts[own] + steps, *search.bounds[:, own])
    covariances = curvature.covariance[..., None].repeat(len(steps), -1)
    covariances[own] = covariances[:, own] = 0  # which holds the lengthscale still
    return search.maximise(starts, np.full(len(steps), NOBODY), covariances)[:2]


def _heterogeneity(
    curves: Sequence[Curve], people: int, family: Family, parameters: np.ndarray
) -> tuple[dict[str, float], float]:
    """Return τ² for each quantity that has one, and an upper limit on the log lengthscale's τ."""
    likelihood = ConditionalLikelihood(curves, family, people)

    def varying(index: int) -> BetweenPeople:
        """Let the parameter at this index vary. The signal variance takes the noises along."""
        moved = parameters[:, None].repeat(len(OFFSETS), 1)
        if index == VARIANCE:  # which is not held as a log
            moved[index] *= np.exp(2 * OFFSETS)
        else:
            moved[index] += OFFSETS
        # The sums do not depend on the signal variance, so one position serves all its values.
        positions = moved[GIVEN_NOISE:, :1] if index == VARIANCE else moved[GIVEN_NOISE:]
        sums = Sums(*likelihood.sums(positions))
        return between_people(sums.log_likelihood(*moved[:GIVEN_NOISE]))

    noise = varying(NOISE).variance
    if family.bare:
        return {"noise_sd": noise}, 0.0
    lengthscale, signal = varying(OWN), varying(VARIANCE).variance
    variances = {"lengthscale": lengthscale.variance, "signal_sd": signal, "noise_sd": noise}
    return variances, lengthscale.greatest_sd
