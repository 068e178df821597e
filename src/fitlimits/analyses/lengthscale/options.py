"""The options of `lengthscale`."""

from dataclasses import dataclass
from typing import Annotated

from fitlimits.analyses.options import (
    By,
    Column,
    CommandOptions,
    Missing,
    Names,
    Option,
    Progress,
    XType,
)
from fitlimits.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Estimate a length-scale with its interval, and how biased maximum likelihood is here."""

    x: Annotated[Names, Column("The inputs: numbers, dates or times.")]
    y: Annotated[str, Column("The values measured.")]
    by: By = None
    kernel: Annotated[
        str, Option("rbf, matern52, matern32 or matern12, from smooth to rough.", "NAME")
    ] = "rbf"
    progress: Progress = False
    missing: Missing = None
    x_type: XType = None
    y_error: Annotated[
        str | None, Column("Each point's known standard deviation. Further noise is fitted.")
    ] = None
    trend: Annotated[
        str | None, Option("Allow an unknown slope, besides the unknown mean.", choices=("linear",))
    ] = None

    def __post_init__(self) -> None:
        from fitlimits.gp.kernels import KERNELS

        super().__post_init__()
        if self.kernel not in KERNELS:
            known = ", ".join(KERNELS)
            raise InputError(f"--kernel is {self.kernel!r}. It must be one of {known}.")
