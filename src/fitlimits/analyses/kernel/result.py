"""What `kernel` finds. Each field is a key of the JSON."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fitlimits.analyses.results import IF_SET, INLINE, JSON_ONLY, GroupResult
from fitlimits.intervals import Interval


@dataclass
class FittedKernel:
    """A kernel in the units of the data. `shape` has its family's own parameters, by name."""

    shape: dict[str, Any] = field(metadata=INLINE)
    status: str
    mean: float | None
    signal_sd: float | None
    noise_sd: float


@dataclass
class Contrasts:
    """Each quantity's name with `_ratio` or `_difference`, and that again with `_interval`."""

    values: dict[str, float | None] = field(default_factory=dict, metadata=INLINE)
    intervals: dict[str, Interval | None] = field(default_factory=dict, metadata=INLINE)


@dataclass
class ScoredKernel(FittedKernel):
    """A kernel of the drawn curves, and how well it predicts people who were held out.

    `typical_lengthscale` is the median person's, and `lengthscale_spread` the sd of its log over
    people. The other parameters are those of one kernel for everyone.

    `intervals` has each quantity's name with `_interval` after it.
    """

    typical_lengthscale: float | None = None
    typical_lengthscale_interval: Interval | None = None
    lengthscale_spread: float | None = None
    given_noise_sd: float | None = None
    log_likelihood: float | None = None
    held_out_score: float | None = None
    behind_best_se: float | None = None
    same_as: str | None = None
    intervals: dict[str, Interval | None] = field(default_factory=dict, metadata=INLINE)
    versus_reference: Contrasts | None = field(default=None, metadata=IF_SET)


@dataclass
class Empirical:
    """The mean and covariance of the curves on the grid that most of them share."""

    curves: int
    x: np.ndarray
    mean: np.ndarray
    covariance: np.ndarray


@dataclass
class LearnedKernels(GroupResult):
    """One group's kernel in each family, beside the kernel of the given points alone."""

    participants: int | None = None
    points: int | None = None
    dropped: list[str] | None = None
    unit: str | None = None
    reference: dict[str, str] | None = field(default=None, metadata=IF_SET)
    best: str | None = None
    kernels: dict[str, ScoredKernel] | None = None
    given_kernel: FittedKernel | None = None
    empirical: Empirical | None = field(default=None, metadata=JSON_ONLY)
    outliers: list[int | str] | None = None
