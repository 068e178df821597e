"""The noise ceiling of a researcher's own trials."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling import observer
from fitlimits.analyses.ceiling.models import finish, score_models
from fitlimits.analyses.ceiling.options import Options
from fitlimits.analyses.ceiling.reading import Data, read
from fitlimits.analyses.ceiling.result import Ceiling, Summary
from fitlimits.analyses.ceiling.summary import Evidence, summarise, unit_column
from fitlimits.analyses.groups import analyse_groups, split
from fitlimits.analyses.results import Results
from fitlimits.errors import InputError
from fitlimits.scoring.noise import class_rates, latent_correlation
from fitlimits.scoring.usable import usable_trials
from fitlimits.seeds import generator

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Ceilings(Results):
    """The results of `ceiling`, one for each group."""

    def __init__(self, records: list[Ceiling], evidence: list[Evidence], options: Options) -> None:
        super().__init__(records, partial(_draw, None))
        self._evidence, self._options = evidence, options

    def summary(self, unit: str | None = None) -> "Ceilings":
        """Return one result over all usable groups. Of several `by` columns, name the `unit`."""
        column = unit_column(self._options, unit or self._options.unit)
        return Pooled(summarise(self, self._evidence, column), self)


class Pooled(Ceilings):
    """The one result over all groups, which is its own summary."""

    def __init__(self, summary: Summary, groups: Ceilings) -> None:
        Results.__init__(self, [summary], partial(_draw, groups))

    def summary(self, unit: str | None = None) -> Ceilings:
        return self


def analyse(table: pd.DataFrame, options: Options, progress: bool) -> Ceilings:
    """Compute the results of `fitlimits.ceiling`, from options that have been checked."""
    data, evidence = read(table, options), []
    if options.summary or options.unit:
        unit_column(options, options.unit)  # first, so that a refusal wastes no work

    def analyse_group(rows: pd.DataFrame, record: Ceiling) -> None:
        evidence.append(_analyse_group(data, options, rows, record))

    groups = split(data.trials.rows.assign(place=np.arange(len(data.groups))), data.groups)
    results = Ceilings(analyse_groups(groups, analyse_group, Ceiling, progress), evidence, options)
    return results.summary() if options.summary else results


def _analyse_group(data: Data, options: Options, rows: pd.DataFrame, record: Ceiling) -> Evidence:
    """Fill in the record from one group's `rows`, each with its `place` in the data."""
    trials = data.trials
    record.positive, record.options = trials.positive, trials.options
    record.fixed_stimuli = options.fixed_stimuli
    data.faults.check(record.group)
    record.warnings += trials.warnings
    stimuli, passes = rows["stimulus"].to_numpy(), rows["passes"].to_numpy()
    answered, lost = rows["place"].to_numpy()[passes > 0], np.isin(stimuli, stimuli[passes == 0])
    alone = (np.bincount(pd.factorize(stimuli[lost])[0], passes[lost]) == 1).sum()
    responses, places = trials.responses(answered, options.fixed_stimuli)
    if data.rater is not None:
        responses, places = observer.with_raters(responses, places, data.rater, data.order, record)
    observer.check_design(responses, len(rows) - len(answered), record)

    time = trials.time(responses, places, data.order)
    guide = None if data.signal is None else class_rates(responses, data.signal[places])
    usable = usable_trials(responses, time, generator(0, "ceiling"), guide, alone)
    oracle = usable.oracle
    observer.describe_design(usable, responses.trials, bool(options.response), record)
    observer.describe_order(usable, trials.counted, options, record)
    observer.estimate(oracle, record)

    responses, places = oracle.responses, places[usable.rows]
    first = np.empty(len(responses.passes), int)  # a row of each stimulus
    first[responses.stimulus] = places
    signal = None
    if trials.options == 2 and trials.ranks is None:
        record.positive_rate = responses.rates[1]
        signal = np.zeros_like(first) if data.signal is None else data.signal[first]
        if data.signal is not None and (signal[responses.stimulus] != data.signal[places]).any():
            raise InputError(
                "--signal differs between the passes of a stimulus. If the same noise was shown "
                "with different signals, name that column under --stimulus too."
            )
    found = None if signal is None else latent_correlation(responses, signal, oracle.correction)
    observer.describe_noise(found, signal is not None, record)
    scores = score_models(oracle, data.predictions, places, record, len(rows) < len(data.groups))
    finish(record, trials.options)
    names = trials.rows["stimulus"].to_numpy()[first] if options.stimulus else None
    return Evidence(record, oracle, scores if options.by else {}, names, found and found[0])


def _draw(groups: Results | None, results: Results) -> "Figure":
    from fitlimits.analyses.ceiling.plot import ceilings, pooled

    return pooled(groups, results[0]) if groups else ceilings(results)
