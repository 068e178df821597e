"""The options of `ceiling`."""

from typing import Annotated, Self

from pydantic import model_validator

from fitlimits.analyses.options import (
    Alternatives,
    By,
    Column,
    CommandOptions,
    DateFormat,
    Missing,
    Option,
    Prefixes,
    Text,
    Texts,
)
from fitlimits.errors import InputError

MAX_OPTIONS = 1000


class Options(CommandOptions):
    """Estimate the lowest deviance that any model could reach, and say if yours is there."""

    stimulus: Annotated[Texts | None, Column("What is the same on every pass.")] = None
    response: Annotated[
        Texts | None,
        Alternatives("The answers, as any labels. Of several columns, whichever is filled."),
    ] = None
    by: By = None
    trial: Annotated[Texts | None, Column("What identifies a trial of several rows.")] = None
    positive: Annotated[
        Text | None, Option("The label whose probability is predicted.", "LABEL")
    ] = None
    missing: Missing = None
    predictions: Annotated[
        Texts | None, Column("Cross-validated probabilities, one column a model.")
    ] = None
    softmax: Annotated[
        Texts | None,
        Prefixes(
            "Whole outputs, one prefix a model. The column PREFIX + label holds its probability "
            "of that answer.",
            "PREFIXES",
        ),
    ] = None
    pass_columns: Annotated[
        Texts | None, Column("For one row a stimulus: its answers, one column a pass or rater.")
    ] = None
    passes: Annotated[
        Text | None, Column("For one row a stimulus: times shown, or one number for all rows.")
    ] = None
    positives: Annotated[Text | None, Column("For one row a stimulus: yes answers.")] = None
    rate: Annotated[Text | None, Column("In place of --positives: their share of --passes.")] = None
    options: Annotated[
        int | None,
        Option("How many answers there are, if over two. Predict the one that was given.", "K"),
    ] = None
    counts: Annotated[
        Texts | None, Column("For one row a stimulus: how often it got each answer.")
    ] = None
    fixed_stimuli: Annotated[
        bool, Option("The stimuli are the whole design, such as a few levels, and not a sample.")
    ] = False
    signal: Annotated[
        Text | None, Column("The stimulus's class, such as present or absent, for internal noise.")
    ] = None
    rater: Annotated[
        Text | None, Column("Who gave each answer, where passes are different people.")
    ] = None
    order: Annotated[
        Texts | None, Column("The trials' order in time, if it is not that of the rows.")
    ] = None
    date_format: DateFormat = None
    summary: Annotated[bool, Option("Give one result over all --by groups.")] = False
    unit: Annotated[
        Text | None,
        Option("Which of several --by columns names the observer, for --summary.", "COL"),
    ] = None

    def other_columns(self) -> tuple[list[str], list[str]]:
        return [], [self.passes] if self.passes and self.passes.isdecimal() else []

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.options is not None and self.options not in range(2, MAX_OPTIONS + 1):
            raise InputError(f"--options must be a whole number from 2 to {MAX_OPTIONS}.")
        return self
