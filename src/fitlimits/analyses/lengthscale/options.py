"""The options of `lengthscale`."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import field_validator, model_validator

from fitlimits.analyses.options import (
    By,
    Column,
    CommandOptions,
    DateFormat,
    Missing,
    Option,
    TableFile,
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
        Text,
        Option(
            "rbf, matern52, matern32 or matern12, from smooth to rough; damped, for a cycle that "
            "loses its phase; or auto to choose.",
            "NAME",
        ),
    ] = "auto"
    missing: Missing = None
    x_type: XType = None
    date_format: DateFormat = None
    y_error: Annotated[
        Text | None, Column("Each point's known standard deviation. Further noise is fitted.")
    ] = None
    trend: Annotated[
        Literal["auto", "none", "linear"] | None,
        Option("Whether the mean has an unknown slope. auto lets the data decide."),
    ] = "auto"
    period: Annotated[
        Literal["auto", "none"] | float | None,
        Option(
            "The period of a cycle in the mean, in the units of x (days for dates, seconds for "
            "times); none; or auto to look for one.",
            "NUMBER",
        ),
    ] = "auto"
    keep_outliers: Annotated[
        bool, Option("Fit gross errors too, such as -999, which are otherwise left out.")
    ] = False
    log: Annotated[bool, Option("Fit the log of y. Forecasts come back in the units of y.")] = False
    predict: Annotated[
        Text | None,
        TableFile("Forecast at the x in this file, in place of the usual result.", "FILE"),
    ] = None

    def columns_of_table_file(self) -> tuple[Texts, Texts | None]:
        return self.x, self.by

    @property
    def model_is_given(self) -> bool:
        """Return whether no part of the model is left to the data."""
        return "auto" not in (self.kernel, self.trend, self.period)

    @field_validator("period", mode="before")
    @classmethod
    def _positive_or_word(cls, period: Any) -> Any:
        with suppress(TypeError, ValueError):
            if period in (None, "auto", "none") or (
                period is not True and 0 < float(period) < math.inf
            ):
                return period
        raise ValueError("It must be a number above 0, none or auto.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        from fitlimits.gp.kernels import KERNELS

        if self.kernel not in ("auto", *KERNELS, "damped"):
            known = ", ".join([*KERNELS, "damped"])
            raise InputError(f"--kernel is {self.kernel!r}. It must be auto or one of {known}.")
        return self
