"""The section `gp` of the config. The defaults are the supplement's, where it gives one."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from fitlimits.errors import InputError
from fitlimits.gp.custom import kernel_from
from fitlimits.gp.kernels import KERNELS, as_kernel
from fitlimits.gp.local_fit import LENGTHSCALE_BOUNDS, RATIO_BOUNDS
from fitlimits.gp.solvers.choice import max_points
from fitlimits.settings import AnyOf, Count, OrNull, Scale, Section, Several, Whole, one_of
from fitlimits.studies.cell import Cell
from fitlimits.studies.own_functions import built_in_or_own, named

MAX_FITS_IN_JOB = 1_500_000  # keeps a job under 1 GB
MAX_FITS_IN_CELL = 5_000_000  # likewise, when a scenario's cell is summarised
MAX_PROFILE_WORK = 50_000_000  # datasets × profile_n³ at random inputs; about two minutes
SDS = ("signal_sd", "noise_sd")


def _rising(pair: list[float]) -> list[float]:
    if len(pair) != 2 or pair[0] >= pair[1]:
        raise ValueError("It must be a pair, written as [lower, upper]")
    return pair


KernelName = Annotated[str, built_in_or_own(KERNELS, kernel_from)]
Bounds = Annotated[list[Scale], AfterValidator(_rising)]


class Diagnostics(Section):
    datasets: Whole = Field(default=1000, ge=1, le=10_000)
    profile_n: Whole = Field(default=5, ge=2, le=100)
    sizes: Several[Annotated[Whole, Field(ge=1, le=100)]] = [3, 5, 10, 20]
    other_bounds: list[Bounds] = Field(
        default=[[1e-2, 1e2], [1e-3, 1e3], [1e-8, 1e8]], max_length=20
    )
    large_sample: Count = 20_000
    large_sample_max_n: Whole = Field(default=30, ge=1, le=100)


class Settings(Section):
    datasets: Several[Count] = [100, 1000]
    max_n: Whole = Field(default=150, ge=1, le=2000)
    lengthscale: Scale = 4
    signal_sd: Scale = 1
    noise_sd: Scale = 0.2
    lengthscale_bounds: Bounds = list(LENGTHSCALE_BOUNDS)
    kernel: KernelName = "rbf"
    fit_kernel: OrNull[KernelName] = None
    inputs: Annotated[str, one_of(("even", "random"))] = "even"
    known: Annotated[AnyOf[Annotated[str, one_of(SDS)]], AfterValidator(sorted)] = []
    chunk_size: Count = 500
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
        kernel = self.fit_kernel or self.kernel
        if self.max_n > (most := max_points(named(kernel, kernel_from), self.inputs == "even")):
            raise ValueError(f"gp.max_n must be at most {most} to fit {kernel} at these inputs")
        profiled = min(self.diagnostics.datasets, max(self.datasets))
        if self.inputs == "random" and profiled * self.diagnostics.profile_n**3 > MAX_PROFILE_WORK:
            raise ValueError("gp.diagnostics: at random inputs, lower its profile_n or datasets")
        if self.diagnostics.large_sample * self.diagnostics.large_sample_max_n > MAX_FITS_IN_CELL:
            raise ValueError(
                "gp.diagnostics: large_sample × large_sample_max_n must be at most "
                f"{MAX_FITS_IN_CELL:,}"
            )
        return self


def sweep_of(config: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that decide a dataset and its fits: the fields of a Sweep."""
    gp = config["gp"]
    keys = ("lengthscale", *SDS, "lengthscale_bounds", "kernel", "inputs", "known")
    own = {"seed": config["seed"], "fit_kernel": gp["fit_kernel"] or gp["kernel"]}
    return own | {key: gp[key] for key in keys}


def diagnostics_of(config: dict[str, Any]) -> dict[str, Any]:
    """Return `gp.diagnostics`, with `datasets` and `large_sample_max_n` cut to the study's own."""
    gp, own = config["gp"], config["gp"]["diagnostics"]
    return own | {
        "datasets": min(own["datasets"], max(gp["datasets"])),
        "large_sample_max_n": min(own["large_sample_max_n"], gp["max_n"]),
    }


def scenario_cell(config: dict[str, Any]) -> Cell:
    """Return the cell whose table is gp/summary.csv under this config."""
    sweep, counts, n = sweep_of(config), sorted(config["gp"]["datasets"]), config["gp"]["max_n"]
    if counts[-1] * n > MAX_FITS_IN_CELL:
        raise InputError(f"gp.datasets × gp.max_n may be at most {MAX_FITS_IN_CELL:,} in a cell.")
    random = sweep["inputs"] == "random"
    if as_kernel(named(sweep["fit_kernel"], kernel_from)).states:
        solving = 3e-8 * n**2
    else:
        solving = 6e-11 * n**4 if random else 2e-10 * n**3
    seconds = 0.05 + counts[-1] * (1e-4 + 6e-6 * n + solving + random * 3e-8 * n**2)
    return Cell("gp", {"sweep": sweep, "datasets": counts, "max_n": n}, seconds, counts[-1])
