"""The options of `ceiling`."""

from dataclasses import dataclass
from typing import Annotated

from fitlimits.analyses.options import (
    Alternatives,
    By,
    Column,
    CommandOptions,
    Missing,
    Names,
    Option,
    Progress,
)
from fitlimits.errors import InputError

MAX_OPTIONS = 1000


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Estimate the lowest deviance that any model could reach, and say if yours is there."""

    stimulus: Annotated[Names | None, Column("What is the same on every pass.")] = None
    response: Annotated[
        Names | None,
        Alternatives("The answers, as any labels. Of several columns, whichever is filled."),
    ] = None
    by: By = None
    trial: Annotated[Names | None, Column("What identifies a trial of several rows.")] = None
    positive: Annotated[
        str | float | None, Option("The label whose probability is predicted.", "LABEL")
    ] = None
    missing: Missing = None
    predictions: Annotated[
        Names | None, Column("Cross-validated probabilities, one column a model.")
    ] = None
    passes: Annotated[str | None, Column("For one row a stimulus: times shown.")] = None
    positives: Annotated[str | None, Column("For one row a stimulus: yes answers.")] = None
    progress: Progress = False
    rate: Annotated[str | None, Column("In place of --positives: their share of --passes.")] = None
    options: Annotated[
        int | None,
        Option("How many answers there are, if over two. Predict the one that was given.", "K"),
    ] = None
    counts: Annotated[
        Names | None, Column("For one row a stimulus: how often it got each answer.")
    ] = None
    fixed_stimuli: Annotated[
        bool, Option("The stimuli are the whole design, such as a few levels, and not a sample.")
    ] = False
    order: Annotated[
        Names | None, Column("The trials' order in time, to check that passes are independent.")
    ] = None
    summary: Annotated[bool, Option("Give one result over all --by groups, as the units.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.options is not None and self.options not in range(2, MAX_OPTIONS + 1):
            raise InputError(f"--options must be a whole number from 2 to {MAX_OPTIONS}.")
