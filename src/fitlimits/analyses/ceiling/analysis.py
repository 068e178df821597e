"""The noise ceiling of a researcher's own trials."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import observer
from fitlimits.analyses.ceiling import trials as layouts
from fitlimits.analyses.ceiling.models import score_models
from fitlimits.analyses.ceiling.options import MAX_OPTIONS, Options
from fitlimits.analyses.ceiling.result import BASELINES, Ceiling, Summary
from fitlimits.analyses.ceiling.summary import Evidence, summarise
from fitlimits.analyses.groups import Faults, analyse_groups, split
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.oracle.scoring import Oracle
from fitlimits.tables.cells import NEEDS_A_VALUE, numbers
from fitlimits.tables.columns import is_among, listed, select
from fitlimits.tables.missing import listed_codes, without_codes
from fitlimits.tables.times import read_axes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Ceilings(Results):
    """The results of `ceiling`, one for each group."""

    def __init__(self, records: list[Ceiling], evidence: list[Evidence]) -> None:
        super().__init__(records, _draw)
        self._evidence = evidence

    def summary(self) -> "Ceilings":
        """Return one result over all usable groups, with the groups as the units."""
        return Pooled(summarise(self, self._evidence), self)


class Pooled(Ceilings):
    """The one result over all groups, which is its own summary."""

    def __init__(self, summary: Summary, groups: Ceilings) -> None:
        Results.__init__(self, [summary], partial(_draw_summary, groups))

    def summary(self) -> Ceilings:
        return self


def analyse(table: pd.DataFrame, options: Options, progress: bool) -> Ceilings:
    """Compute the results of `fitlimits.ceiling`, from options that have been checked."""
    by, trial, stimulus = listed(options.by), listed(options.trial), listed(options.stimulus)
    predictions, order = listed(options.predictions), listed(options.order)
    answers, keys = _answer_columns(options), [*by, *trial, *stimulus]
    table = select(table, [*keys, *answers, *predictions, *order])
    for place, name in enumerate(answers):
        if is_among(table, name, answers[:place] + (keys if name != options.passes else [])):
            raise InputError("The responses need a column of their own, named in no other option.")
    faults = Faults(table[by])
    data = _read(table, answers, options, faults)
    table = table.loc[data.rows.index]
    predicted = {name: numbers(table[name]).to_numpy() for name in predictions}
    time = _time(table, options, data.rows["passes"] > 0, faults) if order else None
    evidence = []

    def analyse_group(rows: pd.DataFrame, record: Ceiling) -> None:
        record.positive, record.options = data.positive, data.options
        record.fixed_stimuli = options.fixed_stimuli
        faults.check(record.group)
        record.warnings += data.warnings
        answered = rows["place"].to_numpy()[rows["passes"].to_numpy() > 0]
        responses, places = data.responses(answered, options.fixed_stimuli)
        observer.describe_design(responses, len(rows) - len(answered), bool(stimulus), record)
        oracle = Oracle(responses)
        observer.estimate(oracle, record)
        if time is not None:
            observer.check_order(responses, time[places], record)
        own = {name: values[places] for name, values in predicted.items()}
        scores = score_models(oracle, own, table.index, places, record) if own else {}
        evidence.append(Evidence.of(record, oracle, scores))

    groups = split(data.rows.assign(place=np.arange(len(table))), table[by])
    results = Ceilings(analyse_groups(groups, analyse_group, Ceiling, progress), evidence)
    return results.summary() if options.summary else results


def _answer_columns(options: Options) -> list[str]:
    """Return the columns that hold the answers, and refuse options that do not go together."""
    response, counts = listed(options.response), listed(options.counts)
    tallies = [name for name in (options.passes, options.positives, options.rate) if name]
    size = options.options or len(counts) or 2
    if options.stimulus and response:
        whole = not (counts or tallies)
    else:
        whole = not (options.stimulus or response or options.trial or options.positive is not None)
        whole &= not tallies if counts else bool(options.passes) and len(tallies) == 2 == size
    refusals = {
        "Give --stimulus and --response for a table of trials. For one row a stimulus, give only "
        "--passes and --positives (or --rate), or only --counts.": not whole,
        f"--counts needs one column for each of the 2 to {MAX_OPTIONS} options.": (
            counts and (len(counts) != size or not 2 <= size <= MAX_OPTIONS)
        ),
        "A prediction is the probability of the response given, and a row of --counts has "
        "several. Give one row a trial, with --options.": counts and options.predictions,
        "--positive is for two options. With more, predict the response that was given.": (
            size > 2 and options.positive is not None
        ),
        "--order needs a table with one row a trial.": options.order and not response,
        "--summary needs --by, to name the observers.": options.summary and not options.by,
        f"{' and '.join(BASELINES)} name the baselines. Rename that column.": (
            set(listed(options.predictions)) & set(BASELINES)
        ),
    }
    for message, applies in refusals.items():
        if applies:
            raise InputError(message)
    return response or counts or tallies


def _read(
    table: pd.DataFrame, answers: list[str], options: Options, faults: Faults
) -> layouts.Trials:
    codes, size = listed_codes(options.missing), options.options or 2
    if not options.stimulus:
        columns = [without_codes(table[name], codes) for name in answers]
        if options.counts:
            return layouts.from_counts(columns, faults)
        return layouts.from_positives(columns[0], columns[1], faults, bool(options.rate))
    trial = listed([*listed(options.by), *listed(options.trial)]) if options.trial else []
    data = layouts.from_responses(
        table, listed(options.stimulus), answers, trial, options.positive, codes, size, faults
    )
    if options.options == 2 and options.predictions:
        data.warnings.append(
            f"With two options, a prediction is the probability of {data.positive!r}, and not of "
            "the response given."
        )
    return data


def _time(table: pd.DataFrame, options: Options, answered: pd.Series, faults: Faults) -> np.ndarray:
    """Rank the rows by the first `order` column, then by the second, and so on."""
    axes = read_axes(table, listed(options.order), date_format=options.date_format)
    times = pd.DataFrame({name: axis.values for name, axis in axes.items()})
    for axis in axes.values():
        faults.add(axis.cells.iloc[:, 0], answered & axis.values.isna(), NEEDS_A_VALUE)
    return times.groupby(list(times), dropna=False).ngroup().to_numpy()


def _draw(results: Results) -> "Figure":
    from fitlimits.analyses.ceiling.plot import ceilings

    return ceilings(results)


def _draw_summary(groups: Results, summary: Results) -> "Figure":
    from fitlimits.analyses.ceiling.plot import pooled

    return pooled(groups, summary[0])
