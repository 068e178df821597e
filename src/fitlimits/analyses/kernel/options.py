"""The options of `kernel`."""

from typing import Annotated, Self

from pydantic import model_validator

from fitlimits.analyses.options import (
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

DEFAULT_FAMILIES = (
    "rbf",
    "matern32",
    "rational_quadratic",
    "spectral_mixture",
    "linear",
    "linear_matern32",
)

# Columns that may tell one person's drawings apart, or may mean something else. They are read only
# to refuse a curve that one of them divides into several drawings.
LIKE_ATTEMPT = (
    *("block", "curve", "drawing", "pass", "rep", "repeat", "repetition"),
    *("round", "run", "session", "take", "trial", "try"),
)


class Options(CommandOptions):
    """Learn the kernel behind drawn curves. The table has one row a point."""

    x: Annotated[Texts, Column("The inputs: one column, or the columns of one date.")] = "x"
    y: Annotated[Text, Column("The heights.")] = "y"
    by: Annotated[Texts | None, Column("Learn a kernel for each of these. Default: the task.")] = (
        None
    )
    min_time: Annotated[
        float | None, Option("Drop people whose median response_time is under this.", "SECONDS")
    ] = None
    max_time: Annotated[
        float | None, Option("Drop people whose median response_time is over this.", "SECONDS")
    ] = None
    max_roughness: Annotated[
        float | None, Option("Drop people whose typical step, in sds of y, is over this.")
    ] = None
    participant: Annotated[Text, Column("Who drew the point.")] = "participant"
    task: Annotated[
        Text | None, Column("Which task the point belongs to. Default: task, if it is there.")
    ] = None
    attempt: Annotated[
        Text | None,
        Column(
            "What tells apart one person's drawings of one task. Default: attempt, if it is there."
        ),
    ] = None
    given: Annotated[
        Text | None,
        Column("True for a point that was shown, not drawn. Default: given, if it is there."),
    ] = None
    missing: Missing = None
    x_type: XType = None
    date_format: DateFormat = None
    kernel: Annotated[
        Texts | None,
        Option(
            f"The families to fit. Default: {', '.join(DEFAULT_FAMILIES)}. Any kernel of "
            "`lengthscale` will do, alone or with linear_ before it.",
            "NAMES",
        ),
    ] = None
    reference: Annotated[
        Text | None,
        Option("Compare groups with the one that has this in the first --by column.", "VALUE"),
    ] = None
    keep_outliers: Annotated[
        bool, Option("Fit gross errors too, such as -999, which are otherwise left out.")
    ] = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        limits = self.min_time, self.max_time, self.max_roughness
        if not all(limit is None or limit >= 0 for limit in limits):
            raise InputError("--min-time, --max-time and --max-roughness must be 0 or more.")
        self.families()
        return self

    def families(self) -> list[str]:
        """Return the names of the families to fit."""
        if self.kernel is None:
            return list(DEFAULT_FAMILIES)
        from fitlimits.human_kernel.families import FAMILIES
        from fitlimits.tables.columns import listed

        names = list(dict.fromkeys(listed(self.kernel)))
        if not names or not set(names) <= set(FAMILIES):
            raise InputError(f"--kernel is {','.join(names)!r}. Choose from {', '.join(FAMILIES)}.")
        return names

    @property
    def timed(self) -> bool:
        """Whether a filter needs the column response_time."""
        return self.min_time is not None or self.max_time is not None

    def other_columns(self) -> tuple[list[str], list[str]]:
        return [], ["task", "attempt", "given", "response_time", *LIKE_ATTEMPT]
