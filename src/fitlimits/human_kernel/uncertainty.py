"""95% intervals for a kernel's parameters, and for two kernels' ratios, with people as the unit.

The jackknife refits without each person in turn, so it holds when people differ or the family is
wrong. A few people may happen to agree, and a flat likelihood moves no refit. So an interval is
never narrower than the likelihood's own curvature allows.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from fitlimits.human_kernel.conditional import GIVEN_NOISE, Curve
from fitlimits.human_kernel.curvature import Curvature
from fitlimits.human_kernel.families import Family
from fitlimits.human_kernel.search import Search
from fitlimits.intervals import Z95

MIN_PEOPLE, MAX_BLOCKS = 3, 64  # more people than that are left out several at a time
FEW_PEOPLE = 10  # under this the intervals can be too narrow; see benchmarks/kernel_coverage.py
WIDEST = np.log(100)  # an interval that reaches further than this factor each way says nothing
SIGNED = ("mean", "slope")  # every other quantity is positive, and is handled as its log


@dataclass(frozen=True)
class Estimate:
    """One quantity, or its log unless it is `signed`.

    `shifts` says how far it moves without each block of people, scaled so that their squares sum to
    its variance. `least_error` is its standard error by the curvature.
    """

    value: float
    signed: bool
    shifts: dict[tuple[str, ...], float]
    least_error: float
    freedom: int

    def less(self, other: "Estimate") -> "Estimate":
        """Return the difference, or the ratio. People who are in both count as paired."""
        blocks = self.shifts | other.shifts
        shifts = {key: self.shifts.get(key, 0) - other.shifts.get(key, 0) for key in blocks}
        error = float(np.hypot(self.least_error, other.least_error))
        freedom = min(self.freedom, other.freedom)
        return Estimate(self.value - other.value, self.signed, shifts, error, freedom)

    def point(self) -> float:
        """Return the quantity itself."""
        return self.value if self.signed else float(np.exp(self.value))

    def interval(self) -> tuple[float, float] | None:
        """Return the 95% interval, or None if the curves hardly bound the quantity."""
        error = np.linalg.norm(list(self.shifts.values()))
        half = max(stdtrit(self.freedom, 0.975) * error, Z95 * self.least_error)
        if self.signed:
            return self.value - half, self.value + half
        return (np.exp(self.value - half), np.exp(self.value + half)) if half <= WIDEST else None


def jackknife(
    curves: Sequence[Curve],
    people: Sequence[str],
    family: Family,
    parameters: np.ndarray,
    curvature: Curvature,
    describe: Callable[[np.ndarray, np.ndarray], dict[str, np.ndarray]],
) -> dict[str, Estimate]:
    """Return an estimate of each quantity that `describe` computes from columns of parameters.

    It is also told whom each column was fitted to, as people × columns. `people` names each person
    of `curves`, and `parameters` and `curvature` are of the fit to them all. There are no estimates
    if a refit does not converge.
    """
    blocks = min(len(people), MAX_BLOCKS)
    search, left_out = Search(curves, family, blocks), np.arange(blocks)
    starts = parameters[GIVEN_NOISE:, None].repeat(blocks, 1)
    covariances = curvature.covariance[..., None].repeat(blocks, -1)
    refits, _, converged = search.climb(starts, left_out, covariances)
    if not converged.all():
        return {}
    members, estimates = [tuple(people[block::blocks]) for block in range(blocks)], {}
    columns = np.hstack([parameters[:, None], refits, curvature.nearby])
    kept = np.arange(len(people))[:, None] % blocks != np.arange(columns.shape[1]) - 1
    for name, values in describe(columns, kept).items():
        values = values if name in SIGNED else np.log(values)
        (value,), refitted, nearby = np.split(values, [1, 1 + blocks])
        shifts = dict(zip(members, (refitted - value) * np.sqrt(1 - 1 / blocks), strict=True))
        estimates[name] = Estimate(
            value, name in SIGNED, shifts, curvature.error(nearby), blocks - 1
        )
    return estimates
