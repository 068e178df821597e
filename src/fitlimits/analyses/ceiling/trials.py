"""Bring a researcher's table to one form: rows with a stimulus and its answers."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling.labels import Labelling
from fitlimits.analyses.groups import Faults
from fitlimits.errors import InputError
from fitlimits.scoring.order import file_time, refined_time, ungrouped_time
from fitlimits.scoring.responses import Responses
from fitlimits.tables import cells
from fitlimits.tables.answers import counts_from_rates, whichever_is_filled
from fitlimits.tables.columns import quoted

MAX_COUNT = 1e9


@dataclass(frozen=True)
class Trials:
    """A table's usable form.

    Attributes:
        rows: The `stimulus` and `passes` of each row, under the table's index. A row with a missing
            response has 0 passes.
        answers: If `counted`, each row's count of each option. Otherwise the option that each of
            its passes got, or −1 for none. The shape is (rows, options) or (rows, passes).
        options: How many there are.
        labels: The label of each option that has one. Of two, number 1 is the positive label.
        positive: That label as the table spells it.
        ranks: If the stimuli have their own options, each answer's alphabetical rank among its
            stimulus's labels, in the shape of `answers`.
    """

    rows: pd.DataFrame
    answers: np.ndarray
    options: int
    warnings: list[str]
    counted: bool = False
    labels: dict[int, str] = field(default_factory=dict)
    positive: str | None = None
    ranks: np.ndarray | None = None

    def responses(self, places: np.ndarray, fixed: bool) -> tuple[Responses, np.ndarray]:
        """Return the responses in the answered rows at `places`, and the place of each."""
        answers = self.answers[places]
        rows, columns = np.nonzero(answers > 0 if self.counted else answers >= 0)
        stimuli = pd.factorize(self.rows["stimulus"].to_numpy()[places])[0][rows]
        values = answers[rows, columns]
        option, count = (columns, values) if self.counted else (values, np.ones_like(values))
        return Responses(stimuli, option, count, self.options, fixed), places[rows]

    def time(
        self, responses: Responses, places: np.ndarray, order: np.ndarray | None
    ) -> np.ndarray | None:
        """Return the time of each of the `responses` at `places`, or None if it is unknown.

        `order` ranks all the rows in time. Without it the file's order counts, or that of its
        columns if each is a pass.
        """
        if self.counted:
            return None
        answered = self.answers[pd.unique(places)] >= 0
        if self.ranks is not None:  # a sorting by label shows only in the labels' own order
            responses = replace(responses, option=self.ranks[pd.unique(places)][answered])
        if order is not None:
            return refined_time(responses, order[places])
        if (rows := file_time(responses)) is None:
            return None
        pass_columns = answered.shape[1] > 1
        return np.nonzero(answered)[1] if pass_columns else ungrouped_time(responses, rows)


def from_positives(
    passes: pd.Series, positives: pd.Series, faults: Faults, is_rate: bool
) -> Trials:
    """Read one row for each stimulus. `positives` are counts, or shares of the passes."""
    shown, ones = cells.numbers(passes), cells.numbers(positives)
    warnings = []
    if is_rate:
        ones, wrong, in_doubt = counts_from_rates(ones, shown)
        problem = f"it must be a share from 0 to 1, and a whole number of its {passes.name!r}."
        faults.add(positives, wrong, problem)
        if in_doubt:
            warnings = ["The rates have too few decimals to fix each count; the nearest is used."]
    _check_counts(passes, shown, faults)
    _check_counts(positives, ones, faults)
    faults.add(positives, ones > shown, "that is more than the row's --passes.")
    return _tallied(pd.DataFrame({0: shown - ones, 1: ones}), warnings)


def from_counts(columns: list[pd.Series], faults: Faults) -> Trials:
    """Read one row for each stimulus, with a column of counts for each option."""
    counts = pd.DataFrame({number: cells.numbers(column) for number, column in enumerate(columns)})
    for number, column in enumerate(columns):
        _check_counts(column, counts[number], faults)
        alone = counts[number].isna() & counts.notna().any(axis=1)
        faults.add(column, alone, "the row has other counts. Write 0 for an answer never given.")
    return _tallied(counts, [])


def _check_counts(column: pd.Series, values: pd.Series, faults: Faults) -> None:
    wrong = (values < 0) | (values % 1 > 0) | (values > MAX_COUNT)
    faults.add(column, wrong, "it must be a count: a whole number, 0 or more.")


def _tallied(counts: pd.DataFrame, warnings: list[str]) -> Trials:
    table = counts.clip(0, MAX_COUNT).mask(counts.isna().any(axis=1), 0, axis=0).to_numpy(int)
    if (table.sum(1) > 0).sum() > 3 and (2 * table[-1] == table.sum(0)).all():
        raise InputError(
            "The last row is the sum of the others. Delete that total, or drop it with --where, as "
            "in --where 'stimulus!=Total'."
        )
    rows = pd.DataFrame({"stimulus": np.arange(len(table)), "passes": table.sum(1)}, counts.index)
    return Trials(rows, table, table.shape[1], warnings, counted=True)


def from_responses(
    table: pd.DataFrame,
    stimulus: list[str],
    responses: list[str],
    trial: list[str],
    labelling: Labelling,
    faults: Faults,
) -> Trials:
    """Read one row for each trial or, where the `trial` columns identify it, several."""
    warnings: list[str] = []
    response, clash = whichever_is_filled(table[responses], labelling.missing)
    faults.add(response, clash, "another response column has a different answer in this row.")
    answers = labelling.read(response)
    answered = answers.notna()
    if trial:
        trials = _codes(_keys(table[trial], faults))
        answered = answered.groupby(trials).transform("first")
    if not answered.any():
        raise InputError(f"Every response in column {response.name!r} is missing.")
    stimuli = stimulus_numbers(table[stimulus], answered, faults, warnings)
    if trial:
        warnings += _trial_warnings(trials.to_numpy())
        stimuli = _sequences(stimuli, trials)
        answers, response = answers[stimuli.index], response[stimuli.index]
    return _labelled(stimuli, answers.to_frame(), response.to_frame(), labelling, faults, warnings)


def from_pass_columns(
    table: pd.DataFrame,
    stimulus: list[str],
    passes: list[str],
    labelling: Labelling,
    faults: Faults,
) -> Trials:
    """Read one row for each stimulus, with a column of answers for each pass."""
    warnings: list[str] = []
    answers = table[passes].apply(labelling.read)
    if not (answered := answers.notna().any(axis=1)).any():
        raise InputError("Every response in the --pass-columns is missing.")
    stimuli = stimulus_numbers(table[stimulus], answered, faults, warnings)
    return _labelled(stimuli, answers, table[passes], labelling, faults, warnings)


def stimulus_numbers(
    columns: pd.DataFrame, answered: pd.Series, faults: Faults, warnings: list[str]
) -> pd.Series:
    """Number the stimuli, which `answered` rows must name. Without `columns`, each row is one."""
    if columns.columns.empty:
        return pd.Series(np.arange(len(columns)), columns.index)
    keys = _keys(columns, faults, answered)
    warnings += _key_warnings(keys.loc[answered, columns.select_dtypes(exclude="integer").columns])
    return _codes(keys)


def _labelled(
    stimuli: pd.Series,
    answers: pd.DataFrame,
    written: pd.DataFrame,
    labelling: Labelling,
    faults: Faults,
    warnings: list[str],
) -> Trials:
    """Number the `answers`, which are the labels of what is `written`, with a column a pass."""
    rows = pd.DataFrame({"stimulus": stimuli, "passes": answers.notna().sum(axis=1)})
    found = list(pd.concat(answers[name] for name in answers).value_counts().items())
    if labelling.are_own(found):
        numbers, ranks = labelling.own_numbers(stimuli, answers, faults, warnings)
        return Trials(rows, numbers, labelling.size, warnings, ranks=ranks)
    labels = labelling.shared([label for label, _ in found], answers, faults, warnings)
    numbers = np.full(answers.shape, -1)
    for place, (_, column) in enumerate(answers.items()):
        codes, distinct = pd.factorize(column)  # no response has the code −1, which takes the last
        numbers[:, place] = np.array([*(labels.get(label, -1) for label in distinct), -1])[codes]
    trials = Trials(rows, numbers, labelling.size, warnings)
    positive = None
    if labelling.size == 2:
        cell = [written.iloc[i : i + 1, j] for i, j in np.argwhere(numbers == 1)[:1]]
        positive = cells.text(cell[0]).item() if cell else next(k for k in labels if labels[k] == 1)
    return replace(trials, labels={n: label for label, n in labels.items()}, positive=positive)


def _keys(columns: pd.DataFrame, faults: Faults, needed: pd.Series | bool = True) -> pd.DataFrame:
    keys = columns.apply(cells.text)
    for _, column in keys.items():
        faults.add(column, (column == "") & needed, cells.NEEDS_A_VALUE)
    return keys


def _codes(keys: pd.DataFrame) -> pd.Series:
    """Number the distinct rows in order of appearance."""
    return keys.groupby(list(keys), sort=False).ngroup()


def _sequences(stimuli: pd.Series, trials: pd.Series) -> pd.Series:
    """Number each trial's ordered sequence of stimuli, and index it by the trial's first row."""
    order = np.argsort(trials.to_numpy(), kind="stable")
    starts = np.flatnonzero(np.diff(trials.to_numpy()[order], prepend=-1))
    seen: dict[bytes, int] = {}
    parts = np.split(stimuli.to_numpy()[order], starts[1:])
    numbers = [seen.setdefault(part.tobytes(), len(seen)) for part in parts]
    return pd.Series(numbers, stimuli.index[order[starts]])


def _key_warnings(keys: pd.DataFrame) -> list[str]:
    warnings = []
    for name in keys:
        distinct = keys.loc[keys[name] != "", name].drop_duplicates()
        if (absent := cells.is_missing(distinct)).any():
            warnings.append(
                f"{quoted(distinct[absent])} in column {name!r} counts as one stimulus like any "
                "other. If it stands for a missing value, remove those rows."
            )
        folded = distinct.str.lower().str.replace(r"\.0+$", "", regex=True)
        if (folded != distinct).any() and (alike := folded.duplicated(keep=False)).any():
            pair = distinct[folded == folded[alike].iloc[0]]
            warnings.append(f"{quoted(pair)} in column {name!r} count as different stimuli.")
    return warnings


def _trial_warnings(trials: np.ndarray) -> list[str]:
    sizes, warnings = np.bincount(trials), []
    advice = "Check that the --trial columns, with --by, identify a single trial."
    if sizes.min() != sizes.max():
        warnings.append(f"Trials have from {sizes.min()} to {sizes.max()} rows. {advice}")
    if (np.diff(trials) < 0).any():
        warnings.append(f"Some trials' rows are not next to each other. {advice}")
    return warnings
