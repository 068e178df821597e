"""The options of `ranks`."""

from dataclasses import dataclass

from fitlimits.analyses.options import By, CommandOptions, Missing, Progress

RANKING = ["participant", "task"]  # what tells one ranking from another
OPTIONAL = ["log_factor", "log_likelihood"]


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Compare people's rankings with the GP's. Columns: participant, task, curve, rank."""

    by: By = None
    progress: Progress = False
    missing: Missing = None

    def other_columns(self) -> tuple[list[str], list[str]]:
        return [*RANKING, "curve", "rank"], OPTIONAL
