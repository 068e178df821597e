"""The section `gp` of the config. The defaults are the supplement's, where it gives one."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from fitlimits.gp.local_fit import LENGTHSCALE_BOUNDS, RATIO_BOUNDS
from fitlimits.settings import Count, Scale, Section, Several, Whole

MAX_FITS_IN_JOB = 1_500_000  # keeps a job under 1 GB


def _rising(pair: list[float]) -> list[float]:
    if len(pair) != 2 or pair[0] >= pair[1]:
        raise ValueError("It must be a pair, written as [lower, upper]")
    return pair


Bounds = Annotated[list[Scale], AfterValidator(_rising)]


class Diagnostics(Section):
    datasets: Whole = Field(default=1000, ge=1, le=10_000)
    profile_n: Whole = Field(default=5, ge=2, le=100)
    sizes: Several[Annotated[Whole, Field(ge=1, le=100)]] = [3, 5, 10, 20]
    other_bounds: list[Bounds] = Field(
        default=[[1e-2, 1e2], [1e-3, 1e3], [1e-8, 1e8]], max_length=20
    )


class Settings(Section):
    datasets: Several[Count] = [100, 1000]
    max_n: Whole = Field(default=150, ge=1, le=2000)
    lengthscale: Scale = 4
    signal_sd: Scale = 1
    noise_sd: Scale = 0.2
    lengthscale_bounds: Bounds = list(LENGTHSCALE_BOUNDS)
    chunk_size: Count = 250
    diagnostics: Diagnostics = Diagnostics()

    @model_validator(mode="after")
    def _possible(self) -> Self:
        low, high = self.lengthscale_bounds
        if not low < self.lengthscale < high:
            raise ValueError(
                f"gp.lengthscale is {self.lengthscale:g}. It must lie inside "
                f"gp.lengthscale_bounds, which read as from {low:g} to {high:g}"
            )
        low, high = RATIO_BOUNDS
        if not low < self.noise_sd / self.signal_sd < high:
            raise ValueError(f"gp.noise_sd must be between {low:g} and {high:g} times gp.signal_sd")
        if min(self.chunk_size, max(self.datasets)) * self.max_n > MAX_FITS_IN_JOB:
            raise ValueError(f"gp.chunk_size must be at most {MAX_FITS_IN_JOB // self.max_n}")
        return self
