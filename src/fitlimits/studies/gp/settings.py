"""The section `gp` of the config. The defaults are the supplement's, where it gives one."""

from functools import cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from fitlimits.errors import InputError
from fitlimits.gp.custom import kernel_from
from fitlimits.gp.kernels import KERNELS, as_kernel
from fitlimits.gp.local_fit import LENGTHSCALE_BOUNDS, RATIO_BOUNDS
from fitlimits.gp.solvers.choice import max_points
from fitlimits.settings import (
    AnyOf,
    Count,
    Dimensions,
    OrNull,
    Scale,
    Section,
    Several,
    Whole,
    one_of,
)
from fitlimits.studies.cell import Cell
from fitlimits.studies.one_by_one import estimator_from
from fitlimits.studies.own_functions import built_in_or_own, is_own, named

MAX_FITS_IN_JOB = 1_500_000  # keeps a job under 1 GB
MAX_FITS_IN_CELL = 5_000_000  # likewise, when a scenario's cell is summarised
MAX_PROFILE_WORK = 50_000_000  # datasets × profile_n³ at random inputs; about two minutes
SDS = ("signal_sd", "noise_sd")
CUBES = ("same_density", "same_distances")
ESTIMATORS = ("local_ml", "global_ml", "recommended")


def _rising(pair: list[float]) -> list[float]:
    if len(pair) != 2 or pair[0] >= pair[1]:
        raise ValueError("It must be a pair, written as [lower, upper]")
    return pair


def _in_order(sizes: list[int]) -> list[int]:
    return sorted(set(sizes))


KernelName = Annotated[str, built_in_or_own(KERNELS, kernel_from)]
Sizes = Annotated[
    list[Annotated[Whole, Field(ge=1)]], Field(min_length=1), AfterValidator(_in_order)
]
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
    sizes: OrNull[Sizes] = None
    lengthscale: Scale = 4
    signal_sd: Scale = 1
    noise_sd: Scale = 0.2
    lengthscale_bounds: Bounds = list(LENGTHSCALE_BOUNDS)
    kernel: KernelName = "rbf"
    fit_kernel: OrNull[KernelName] = None
    inputs: Annotated[str, one_of(("even", "random", *CUBES))] = "even"
    dimensions: Dimensions = 1
    lengthscales: Annotated[str, one_of(("shared", "separate"))] = "shared"
    estimator: Annotated[str, built_in_or_own(ESTIMATORS, estimator_from)] = "local_ml"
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
        if self.sizes and self.sizes[-1] > self.max_n:
            raise ValueError(f"gp.sizes goes up to {self.sizes[-1]}. Raise gp.max_n to that")
        fits = len(self.sizes or range(self.max_n))
        if min(self.chunk_size, max(self.datasets)) * fits > MAX_FITS_IN_JOB:
            raise ValueError(f"gp.chunk_size must be at most {MAX_FITS_IN_JOB // fits}")
        self._check_fit()
        profiled = min(self.diagnostics.datasets, max(self.datasets))
        if self.inputs != "even" and profiled * self.diagnostics.profile_n**3 > MAX_PROFILE_WORK:
            raise ValueError("gp.diagnostics: at random inputs, lower its profile_n or datasets")
        if self.diagnostics.large_sample * self.diagnostics.large_sample_max_n > MAX_FITS_IN_CELL:
            raise ValueError(
                "gp.diagnostics: large_sample × large_sample_max_n must be at most "
                f"{MAX_FITS_IN_CELL:,}"
            )
        return self

    def _check_fit(self) -> None:
        """Raise ValueError unless the inputs, the kernels and the estimator go together."""
        if self.dimensions > 1 and self.inputs not in CUBES:
            raise ValueError(
                f"gp.inputs is {self.inputs}, which lays points on a line. For gp.dimensions of "
                f"{self.dimensions}, use {' or '.join(CUBES)}"
            )
        kernel = self.fit_kernel or self.kernel
        for name in self.kernel, kernel:
            _check_kernel(name, self.dimensions)
        most = max_points(named(kernel, kernel_from), self.inputs == "even", self.dimensions)
        if self.max_n > most:
            raise ValueError(f"gp.max_n must be at most {most} to fit {kernel} at these inputs")
        if self.estimator == "recommended" and self.known:
            raise ValueError(
                "gp.known must be empty, since the recommended estimator fits both sds"
            )
        if (
            self.estimator == "recommended"
            and self.dimensions > 1
            and self.lengthscales == "shared"
        ):
            raise ValueError(
                "gp.lengthscales must be separate, since the recommended estimator fits one for "
                "each dimension"
            )
        if is_own(self.estimator) and (self.known or kernel != self.kernel):
            raise ValueError("gp.known and gp.fit_kernel would not reach your own estimator")


@cache
def _check_kernel(name: str, dimensions: int) -> None:
    """A user's kernel may be positive definite on a line, and not in more dimensions."""
    if dimensions > 1:
        named(name, lambda function, _: kernel_from(function, name, dimensions))


def sweep_of(config: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that decide a dataset and its fits: the fields of a Sweep.

    A user's estimator is tried on the first dataset, and InputError says if it fails there.
    """
    gp = config["gp"]
    keys = ["lengthscale", *SDS, "lengthscale_bounds", "kernel", "inputs", "known"]
    keys += ["estimator", "dimensions", "lengthscales"]
    own = {"seed": config["seed"], "fit_kernel": gp["fit_kernel"] or gp["kernel"]}
    sweep = own | {key: gp[key] for key in keys}
    if is_own(gp["estimator"]):
        from fitlimits.studies.sweep import Sweep

        Sweep(**sweep).fits(range(1), sizes_of(config)[:1])
    return sweep


def sizes_of(config: dict[str, Any]) -> list[int]:
    """Return the n at which the main study fits, in rising order."""
    return config["gp"]["sizes"] or list(range(1, config["gp"]["max_n"] + 1))


def diagnostics_of(config: dict[str, Any]) -> dict[str, Any]:
    """Return `gp.diagnostics`, with its datasets and large sample's sizes cut to the study's."""
    gp, own = config["gp"], dict(config["gp"]["diagnostics"])
    largest = own.pop("large_sample_max_n")
    return own | {
        "datasets": min(own["datasets"], max(gp["datasets"])),
        "large_sample_sizes": [n for n in sizes_of(config) if n <= largest],
    }


def scenario_cell(config: dict[str, Any]) -> Cell:
    """Return the cell whose table is gp/summary.csv under this config."""
    sweep, counts, sizes = sweep_of(config), sorted(config["gp"]["datasets"]), sizes_of(config)
    if counts[-1] * len(sizes) > MAX_FITS_IN_CELL:
        raise InputError(f"gp.datasets × gp.max_n may be at most {MAX_FITS_IN_CELL:,} in a cell.")
    seconds = 0.05 + counts[-1] * (1e-4 + sum(_seconds_of_fit(sweep, n) for n in sizes))
    return Cell("gp", {"sweep": sweep, "datasets": counts, "sizes": sizes}, seconds, counts[-1])


def _seconds_of_fit(sweep: dict[str, Any], n: int) -> float:
    """Return a rough guess at the time of one fit."""
    even, dimensions, estimator = sweep["inputs"] == "even", sweep["dimensions"], sweep["estimator"]
    if estimator == "recommended":
        return 2e-4 if even else (1e-2 + 5e-6 * n**2) * dimensions**2
    if is_own(estimator):
        return 5e-3 + 1e-6 * n**2
    if as_kernel(named(sweep["fit_kernel"], kernel_from)).states and dimensions == 1:
        solving = 6e-8 * n
    else:
        solving = 6e-10 * n**2 if even else 2.4e-10 * n**3
    return (
        (6e-6 + solving + 6e-8 * n * (not even)) * dimensions * (10 if "global" in estimator else 1)
    )
