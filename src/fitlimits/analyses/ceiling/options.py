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


@dataclass(frozen=True, kw_only=True)
class Options(CommandOptions):
    """Estimate the lowest deviance that any model of yes/no responses could reach."""

    stimulus: Annotated[Names | None, Column("What is the same on every pass.")] = None
    response: Annotated[
        Names | None,
        Alternatives("The answers: any two labels. Of several columns, whichever is filled."),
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
