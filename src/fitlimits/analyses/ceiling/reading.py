"""Check that the options go together, and read the columns that they name."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import trials as layouts
from fitlimits.analyses.ceiling.labels import Labelling
from fitlimits.analyses.ceiling.options import MAX_OPTIONS, Options
from fitlimits.analyses.ceiling.predictions import Predictions, softmax_columns
from fitlimits.analyses.ceiling.result import BASELINES
from fitlimits.analyses.groups import Faults
from fitlimits.errors import InputError
from fitlimits.tables import cells
from fitlimits.tables.columns import is_among, listed, present, select
from fitlimits.tables.missing import listed_codes, without_codes
from fitlimits.tables.times import read_axes

_COUNTER = r"([ _-]?[^\W\d_][^0]*0)+[^0]*"  # trl007 or s1_trial12, with 0 for each number


@dataclass(frozen=True)
class Data:
    """All that `ceiling` takes from a table. Each array and frame has a row for each of `trials`.

    Attributes:
        groups: The --by columns.
        faults: The wrong cells, by group.
        order: Each row's rank in time, with --order.
        signal: Each row's class as a number, with --signal.
        rater: Who gave each row's answer, as a number, with --rater.
    """

    trials: layouts.Trials
    groups: pd.DataFrame
    faults: Faults
    predictions: Predictions
    order: np.ndarray | None
    signal: np.ndarray | None
    rater: np.ndarray | None


def read(table: pd.DataFrame, options: Options) -> Data:
    """Read the table in whichever layout the options name."""
    by, order, answers = listed(options.by), listed(options.order), _answer_columns(options)
    signal, rater = ([name] if name else [] for name in (options.signal, options.rater))
    keys = [*by, *listed(options.trial), *listed(options.stimulus), *rater]
    named = [*keys, *answers, *listed(options.predictions), *order, *signal]
    if options.passes and options.passes.isdecimal() and not present(table, [options.passes]):
        table = table.assign(**{options.passes: options.passes})
    softmax = softmax_columns(table, listed(options.softmax), named, options)
    table = select(table, [*named, *(name for own in softmax.values() for name in own.values())])
    for place, name in enumerate(answers):
        if is_among(table, name, answers[:place] + (keys if name != options.passes else [])):
            raise InputError("The responses need a column of their own, named in no other option.")
    faults = Faults(table[by])
    trials = _trials(table, answers, list(next(iter(softmax.values()), {})), options, faults)
    if options.signal and (trials.options > 2 or trials.ranks is not None):
        raise InputError("--signal is for internal noise, which needs the same two options.")
    table, answered = table.loc[trials.rows.index], trials.rows["passes"] > 0
    return Data(
        trials,
        table[by],
        faults,
        Predictions.read(table, listed(options.predictions), softmax, trials),
        _order(table[order], options.date_format, answered, faults) if order else None,
        _numbered(table[options.signal], answered, faults) if options.signal else None,
        _numbered(table[options.rater], answered, faults) if options.rater else None,
    )


def _answer_columns(options: Options) -> list[str]:
    """Return the columns that hold the answers, and refuse options that do not go together."""
    response, counts = listed(options.response), listed(options.counts)
    passes = listed(options.pass_columns)
    tallies = [name for name in (options.passes, options.positives, options.rate) if name]
    size = options.options or len(counts) or 2
    whole = sum(map(bool, (response, counts, passes, tallies))) == 1
    whole &= bool(options.stimulus) if response else not options.trial
    whole &= not tallies or (bool(options.passes) and len(tallies) == 2 == size)
    whole &= options.positive is None or not (counts or tallies)
    models = [*listed(options.predictions), *listed(options.softmax)]
    refusals = {
        "Give --stimulus and --response for a table of trials. For one row a stimulus, give "
        "--passes and --positives (or --rate), or --counts, or --pass-columns.": not whole,
        f"--counts needs one column for each of the 2 to {MAX_OPTIONS} options.": (
            counts and (len(counts) != size or not 2 <= size <= MAX_OPTIONS)
        ),
        "A prediction is the probability of the response given, and a row has several. Give the "
        "model's whole output with --softmax, or one row a trial.": (
            options.predictions and (counts or (passes and size > 2))
        ),
        "--softmax needs the answers' labels. With --passes, use --predictions.": (
            options.softmax and tallies
        ),
        "--positive is for two options. With more, predict the response that was given.": (
            size > 2 and options.positive is not None
        ),
        "--order needs a table with one row a trial.": options.order and not response,
        "--rater needs a table with one row a trial.": options.rater and not response,
        "--summary needs --by, to name the observers.": options.summary and not options.by,
        f"{' and '.join(BASELINES)} are baselines. Rename that column.": {*models} & {*BASELINES},
        "A model is named in both --predictions and --softmax.": len(set(models)) < len(models),
    }
    for message, applies in refusals.items():
        if applies:
            raise InputError(message)
    return response or counts or passes or tallies


def _trials(
    table: pd.DataFrame, answers: list[str], known: list[str], options: Options, faults: Faults
) -> layouts.Trials:
    """Read the `answers` columns. `known` lists the labels that the --softmax columns are for."""
    codes, stimulus = listed_codes(options.missing), listed(options.stimulus)
    labelling = Labelling(options.options, options.positive, codes, known)
    if options.response:
        trial = listed([*listed(options.by), *listed(options.trial)]) if options.trial else []
        trials = layouts.from_responses(table, stimulus, answers, trial, labelling, faults)
        if options.options == 2 and options.predictions and trials.positive:
            trials.warnings.append(
                f"With two options, a prediction is the probability of {trials.positive!r}, and "
                "not of the response given."
            )
        return trials
    if options.pass_columns:
        trials = layouts.from_pass_columns(table, stimulus, answers, labelling, faults)
        if options.predictions and trials.positive is None:
            raise InputError(
                "A prediction is the probability of the response given, and a row has several. "
                "Give one row a trial."
            )
        return trials
    columns = [without_codes(table[name], codes) for name in answers]
    if options.counts:
        trials = replace(layouts.from_counts(columns, faults), labels=dict(enumerate(known)))
    else:
        trials = layouts.from_positives(columns[0], columns[1], faults, bool(options.rate))
    answered = trials.rows["passes"] > 0
    numbers = layouts.stimulus_numbers(table[stimulus], answered, faults, trials.warnings)
    return replace(trials, rows=trials.rows.assign(stimulus=numbers))


def _order(
    columns: pd.DataFrame, date_format: str | None, answered: pd.Series, faults: Faults
) -> np.ndarray:
    """Rank the rows by the first column, then by the second, and so on."""
    columns = columns if date_format else columns.apply(_counter_as_number)
    axes = read_axes(columns, list(columns), date_format=date_format)
    times = pd.DataFrame({name: axis.values for name, axis in axes.items()})
    for axis in axes.values():
        faults.add(axis.cells.iloc[:, 0], answered & axis.values.isna(), cells.NEEDS_A_VALUE)
    return times.groupby(list(times), dropna=False).ngroup().to_numpy()


def _counter_as_number(column: pd.Series) -> pd.Series:
    """Rank labels such as trl007, which differ only in their numbers. Leave other columns alone."""
    if pd.api.types.is_numeric_dtype(column):
        return column
    labels = cells.text(column)[~cells.is_missing(column)]
    forms = labels.str.replace(r"\d+", "0", regex=True).str.casefold().unique()
    if len(forms) != 1 or not re.fullmatch(_COUNTER, forms[0]):
        return column
    numbers = labels.str.extract(r"\D*(\d+)" * forms[0].count("0")).astype(float)
    return numbers.groupby(list(numbers)).ngroup().reindex(column.index).rename(column.name)


def _numbered(column: pd.Series, answered: pd.Series, faults: Faults) -> np.ndarray:
    labels = cells.labels(column)
    faults.add(column, answered & (labels == ""), cells.NEEDS_A_VALUE)
    return pd.factorize(labels)[0]
