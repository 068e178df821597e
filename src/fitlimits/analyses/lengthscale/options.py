"""The options of `lengthscale`."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from fitlimits.analyses.options import (
    By,
    Column,
    CommandOptions,
    DateFormat,
    Missing,
    Option,
    Text,
    Texts,
    XType,
)
from fitlimits.errors import InputError


class Options(CommandOptions):
    """Estimate a length-scale with its interval, and how biased maximum likelihood is here."""

    x: Annotated[Texts, Column("The inputs: numbers, dates or times.")]
    y: Annotated[Text, Column("The values measured.")]
    by: By = None
    kernel: Annotated[
        Text, Option("rbf, matern52, matern32 or matern12, from smooth to rough.", "NAME")
    ] = "rbf"
    missing: Missing = None
    x_type: XType = None
    date_format: DateFormat = None
    y_error: Annotated[
        Text | None, Column("Each point's known standard deviation. Further noise is fitted.")
    ] = None
    trend: Annotated[
        Literal["linear"] | None, Option("Allow an unknown slope, besides the unknown mean.")
    ] = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        from fitlimits.gp.kernels import KERNELS

        if self.kernel not in KERNELS:
            known = ", ".join(KERNELS)
            raise InputError(f"--kernel is {self.kernel!r}. It must be one of {known}.")
        return self
