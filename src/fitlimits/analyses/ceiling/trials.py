"""Bring a researcher's table to one form: rows with a stimulus and its answers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import Faults
from fitlimits.errors import InputError
from fitlimits.oracle.responses import Responses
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
        answers: For each of the rows, the number of its option, or a count for every option.
        options: How many there are. Of two, number 1 is the `positive` label.
    """

    rows: pd.DataFrame
    answers: np.ndarray
    options: int
    positive: str | None
    warnings: list[str]

    def responses(self, places: np.ndarray, fixed: bool) -> tuple[Responses, np.ndarray]:
        """Return the responses in the answered rows at `places`, and the place of each."""
        answers = self.answers[places]
        if answers.ndim == 2:
            responses = Responses.from_table(answers, fixed)
            return responses, places[responses.stimulus]
        stimuli = pd.factorize(self.rows["stimulus"].to_numpy()[places])[0]
        return Responses(stimuli, answers, np.ones_like(answers), self.options, fixed), places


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
            warnings.append(
                "The rates have too few decimals to fix each count; the nearest is used."
            )
    _check_counts(passes, shown, faults)
    _check_counts(positives, ones, faults)
    faults.add(positives, ones > shown, f"that is more than its {passes.name!r}.")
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
    if len(table) > 3 and (2 * table[-1] == table.sum(0)).all():
        warnings.append("The last row is the sum of the others. If it is a total, delete it.")
    rows = pd.DataFrame({"stimulus": np.arange(len(table)), "passes": table.sum(1)}, counts.index)
    return Trials(rows, table, table.shape[1], None, warnings)


def from_responses(
    table: pd.DataFrame,
    stimulus: list[str],
    responses: list[str],
    trial: list[str],
    positive: object,
    missing: list[str],
    options: int,
    faults: Faults,
) -> Trials:
    """Read one row for each trial or, where the `trial` columns identify it, several."""
    warnings: list[str] = []
    response, clash = whichever_is_filled(table[responses], missing)
    faults.add(response, clash, "another response column has a different answer in this row.")
    answers = cells.labels(response)
    answered = ~answers.isin([*cells.MISSING, *missing])
    if trial:
        trials = _codes(_keys(table[trial], faults))
        answered = answered.groupby(trials).transform("first")
    if not answered.any():
        raise InputError(f"Every response in column {response.name!r} is missing.")
    keys = _keys(table.loc[answered, stimulus], faults)
    warnings += _key_warnings(keys)
    stimuli = _codes(keys).reindex(table.index, fill_value=-1)
    if trial:
        warnings += _trial_warnings(trials.to_numpy())
        stimuli = _sequences(stimuli, trials)
        answers, answered = answers[stimuli.index], answered[stimuli.index]
    found = list(answers[answered].value_counts().index)
    labels = _pair(found, positive) if options == 2 else found[:options]
    extra = "a third response label" if options == 2 else f"one label more than --options {options}"
    problem = (
        f"{extra}. The {len(found)} labels are {quoted(found)}. If each is an answer, give "
        "their number with --options. Otherwise spell each answer one way, list the codes for "
        "no response under --missing, and drop rows that are not trials with --where."
    )
    faults.add(answers, answered & ~answers.isin(labels), problem)
    if len(found) > options:
        warnings.append(f"The {options} answers are taken to be {quoted(labels)}.")
    elif len(found) == 1:
        warnings.append(
            "All responses are the same. If an empty cell is an answer, as in go/no-go, label it."
        )
    rows = pd.DataFrame({"stimulus": stimuli, "passes": answered * 1})
    if options > 2:
        return Trials(rows, pd.Index(labels).get_indexer(answers), options, None, warnings)
    ones = (answers == labels[0]).to_numpy()
    spelling = cells.text(response[answers.index[ones][:1]])
    return Trials(rows, ones * 1, 2, next(iter(spelling), labels[0]), warnings)


def _keys(columns: pd.DataFrame, faults: Faults) -> pd.DataFrame:
    keys = columns.apply(cells.text)
    for _, column in keys.items():
        faults.add(column, column == "", cells.NEEDS_A_VALUE)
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


def _pair(found: list[str], positive: object) -> list[str]:
    """Return the two commonest labels, or the one asked for and the commonest other.

    The first counts as 1: it is the one asked for, else yes, true or the greater.
    """
    if positive is not None:
        if (one := cells.label(positive)) not in found:
            raise InputError(f"--positive is {positive!r}, but the responses are {quoted(found)}.")
    else:
        found = found[:2]
        values = pd.to_numeric(pd.Series(found), errors="coerce")
        greater = found[values.argmax()] if values.notna().all() else max(found)
        one = next((yes for yes, no in cells.FLAGS.items() if set(found) <= {yes, no}), greater)
    return [one, *(name for name in found if name != one)][:2]


def _key_warnings(keys: pd.DataFrame) -> list[str]:
    warnings = []
    for name in keys:
        distinct = keys[name].drop_duplicates()
        distinct = distinct[distinct != ""]
        if (absent := cells.is_missing(distinct)).any():
            warnings.append(
                f"{quoted(distinct[absent])} in column {name!r} counts as one stimulus like any "
                "other. If it stands for a missing value, remove those rows."
            )
        folded = distinct.str.lower().str.replace(r"\.0+$", "", regex=True)
        if (alike := folded.duplicated(keep=False)).any():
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
