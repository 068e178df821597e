"""What `lengthscale` finds. Each field is a key of the JSON."""

from dataclasses import dataclass, field

from fitlimits.analyses.results import JSON_ONLY, GroupResult
from fitlimits.intervals import Interval

# With several x columns there is a list of values, which has None for a constant column.
ForEachX = float | list[float | None] | None
Intervals = Interval | list[Interval | None] | None


@dataclass
class Mode:
    """A local maximum of the likelihood."""

    lengthscale: ForEachX
    log_likelihood: float


@dataclass
class Harmonic:
    """The kth term of a cycle: cos·cos θ + sin·sin θ, where θ = 2πk·(x − least x) / period."""

    cos: float
    sin: float


@dataclass
class Jump:
    """A step in the mean: x at the first reading after it, as a number or a date, and its size."""

    x: float | str
    size: float


@dataclass
class Lengthscale(GroupResult):
    """One group's recommended fit, its maximum likelihood (ml) fit, and the latter's errors."""

    n: int | None = None
    missing: int | None = None
    kernel: str | None = None
    unit: str | list[str | None] | None = None
    lengthscale: ForEachX = None
    interval: Intervals = field(default=None, metadata={"of": "lengthscale"})
    mean: float | None = None
    signal_sd: float | None = None
    noise_sd: float | None = None
    ml_lengthscale: ForEachX = None
    log_likelihood: float | None = None
    ml_mean: float | None = None
    ml_signal_sd: float | None = None
    ml_noise_sd: float | None = None
    ml_status: str | None = None
    ml_bias: ForEachX = None
    ml_bias_se: ForEachX = None
    ml_median_bias: ForEachX = None
    ml_rmse: ForEachX = None
    ml_limit_share: ForEachX = None
    replicates: int | None = None
    trend: str | None = None
    slope: ForEachX = None
    ml_slope: ForEachX = None
    modes: list[Mode] | None = None
    model: str | None = None
    half_distance: ForEachX = None
    half_distance_interval: Intervals = field(default=None, metadata={"of": "half_distance"})
    period: float | None = None
    harmonics: list[Harmonic] | None = field(default=None, metadata=JSON_ONLY)
    outliers: list[int | str] | None = None
    ml_no_signal_share: ForEachX = None
    log: bool | None = None
    jump: Jump | None = None
    damped_period: float | None = None
    damping: float | None = None
    open_end: str | list[str | None] | None = None
