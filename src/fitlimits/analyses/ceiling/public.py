"""`fitlimits.ceiling`, whose keywords are the fields of `Options`."""

import pandas as pd

from fitlimits.analyses.ceiling.analysis import Ceilings, analyse
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.options import Label, Labels, Names


def ceiling(
    table: pd.DataFrame,
    *,
    stimulus: Names | None = None,
    response: Names | None = None,
    by: Names | None = None,
    trial: Names | None = None,
    positive: Label | None = None,
    missing: Labels | None = None,
    predictions: Names | None = None,
    softmax: Names | None = None,
    pass_columns: Names | None = None,
    passes: str | int | None = None,
    positives: str | None = None,
    rate: str | None = None,
    options: int | None = None,
    counts: Names | None = None,
    fixed_stimuli: bool = False,
    signal: str | None = None,
    rater: str | None = None,
    order: Names | None = None,
    date_format: str | None = None,
    summary: bool = False,
    unit: str | None = None,
    progress: bool = False,
) -> Ceilings:
    """Estimate the lowest deviance that any model could reach, and say if yours is there.

    If `table` has a row for each trial, name its `stimulus` and `response` columns. If it has one
    for each stimulus, name `passes` and `positives`, or `counts`, or `pass_columns`. With `by`, the
    results have a method `summary()`.

    Arguments:
        stimulus: What is the same on every pass.
        response: The answers, as any labels. Of several columns, whichever is filled.
        by: Analyse each combination of these columns separately.
        trial: What identifies a trial of several rows.
        positive: The label whose probability is predicted.
        missing: Codes for no value, such as -99, besides empty and NA.
        predictions: Cross-validated probabilities, one column a model.
        softmax: Whole outputs, one prefix a model. The column PREFIX + label holds its probability
            of that answer.
        pass_columns: For one row a stimulus: its answers, one column a pass or rater.
        passes: For one row a stimulus: times shown, or one number for all rows.
        positives: For one row a stimulus: yes answers.
        rate: In place of `positives`: their share of `passes`.
        options: How many answers there are, if over two. Predict the one that was given.
        counts: For one row a stimulus: how often it got each answer.
        fixed_stimuli: The stimuli are the whole design, such as a few levels, and not a sample.
        signal: The stimulus's class, such as present or absent, for internal noise.
        rater: Who gave each answer, where passes are different people.
        order: The trials' order in time, if it is not that of the rows.
        date_format: How dates are written, such as '%d/%m/%Y %H:%M'. A date in several columns is
            first joined by spaces.
        summary: Give one result over all `by` groups.
        unit: Which of several `by` columns names the observer, for `summary`.
        progress: Show a progress bar, if standard error is a terminal.
    """
    checked = Options.checked(locals())
    return analyse(table, checked.for_table(table), progress)
