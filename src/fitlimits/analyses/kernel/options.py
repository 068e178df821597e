"""The options of `kernel`."""

from dataclasses import dataclass
from typing import Annotated

from fitlimits.analyses.options import (
    Column,
    CommandOptions,
    Missing,
    Names,
    Option,
    Progress,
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


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Learn the kernel behind drawn curves. The table has one row a point."""

    x: Annotated[str, Column("The inputs.")] = "x"
    y: Annotated[str, Column("The heights.")] = "y"
    by: Annotated[Names | None, Column("Learn a kernel for each of these. Default: the task.")] = (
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
    progress: Progress = False
    participant: Annotated[str, Column("Who drew the point.")] = "participant"
    task: Annotated[
        str | None, Column("What tells one person's curves apart. Default: task, if it is there.")
    ] = None
    given: Annotated[
        str | None,
        Column("True for a point that was shown, not drawn. Default: given, if it is there."),
    ] = None
    missing: Missing = None
    x_type: XType = None
    kernel: Annotated[
        Names | None,
        Option(
            f"The families to fit. Default: {', '.join(DEFAULT_FAMILIES)}. Any kernel of "
            "`lengthscale` will do, alone or with linear_ before it.",
            "NAMES",
        ),
    ] = None
    reference: Annotated[
        str | None,
        Option("Compare groups with the one that has this in the first --by column.", "VALUE"),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        limits = self.min_time, self.max_time, self.max_roughness
        if not all(limit is None or limit >= 0 for limit in limits):
            raise InputError("--min-time, --max-time and --max-roughness must be 0 or more.")
        self.families()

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
        return self.min_time is not None or self.max_time is not None

    def other_columns(self) -> tuple[list[str], list[str]]:
        return [], ["task", "given", "response_time"]
