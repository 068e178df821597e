"""The options of `kernel`."""

from dataclasses import dataclass
from typing import Annotated

from fitlimits.analyses.options import Column, CommandOptions, Names, Option, Progress
from fitlimits.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Learn the kernel behind drawn curves. Columns: participant, task, given, x, y."""

    x: Annotated[str, Column("The inputs.")] = "x"
    y: Annotated[str, Column("The heights.")] = "y"
    by: Annotated[Names | None, Column("Learn a kernel for each of these. Default: task.")] = None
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

    def __post_init__(self) -> None:
        limits = self.min_time, self.max_time, self.max_roughness
        if not all(limit is None or limit >= 0 for limit in limits):
            raise InputError("--min-time, --max-time and --max-roughness must be 0 or more.")

    @property
    def timed(self) -> bool:
        return self.min_time is not None or self.max_time is not None

    def other_columns(self) -> tuple[list[str], list[str]]:
        return ["participant", "given"], ["task", "response_time"]
