"""Read the models' predictions, as the probability that each gave to the response."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from fitlimits.analyses.ceiling.options import MAX_OPTIONS, Options
from fitlimits.analyses.ceiling.result import BASELINES
from fitlimits.analyses.ceiling.trials import Trials
from fitlimits.errors import InputError
from fitlimits.intervals import Interval
from fitlimits.scoring.responses import Responses
from fitlimits.tables.cells import label, numbers
from fitlimits.tables.columns import fold, listed, quoted
from fitlimits.tables.rows import row_name

ROUNDING = 0.05  # by which the probabilities of all the options may miss a sum of 1
MAX_DECIMALS = 12  # beyond these, rounding cannot be told from floating-point error


@dataclass(frozen=True)
class Predictions:
    """The models' columns.

    Attributes:
        values: By model, an array of shape (rows,), or (rows, options) for a whole output.
        limits: By model, the probabilities that a saved 0 and a saved 1 stand for.
        of_positive: Whether a single column is the probability of option 1, and not that of the
            response given.
        index: The table's, to name a row in a message.
    """

    values: dict[str, np.ndarray]
    limits: dict[str, Interval]
    of_positive: bool
    index: pd.Index

    @classmethod
    def read(
        cls,
        table: pd.DataFrame,
        single: list[str],
        softmax: dict[str, dict[str, str]],
        trials: Trials,
    ) -> Self:
        """Read the `single` columns, and those that `softmax_columns` found."""
        values = {name: numbers(table[name]).to_numpy() for name in single}
        for prefix, columns in softmax.items():
            names = [columns[trials.labels[option]] for option in range(trials.options)]
            values[prefix] = np.column_stack([numbers(table[name]) for name in names])
        limits = {name: _rounding_limits(own) for name, own in values.items()}
        return cls(values, limits, trials.options == 2 and trials.ranks is None, table.index)

    def output(
        self, name: str, responses: Responses, places: np.ndarray, warnings: list[str]
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """Return `Score`'s `given` and `squares` for the responses in the rows at `places`.

        InputError says why the model can have no score.
        """
        if name in BASELINES:
            options = responses.options
            p = np.full(options, 1 / options) if name == "chance" else responses.rates
            return p[responses.option], np.broadcast_to(p @ p, len(places))
        rows, of_response = np.unique(places, return_inverse=True)
        predicted, squares = self.values[name][rows], None
        within = (predicted >= 0) & (predicted <= 1)
        self._require(within.reshape(len(rows), -1).all(1), rows, "are missing or outside 0 to 1")
        least, most = np.array(self.limits[name])
        if predicted.ndim == 2:
            total = predicted.sum(1)
            problem = f"do not add up to 1 over the {responses.options} columns with that prefix"
            self._require(np.abs(total - 1) <= ROUNDING, rows, problem)
            predicted /= total[:, None]
            given = predicted[of_response, responses.option]
            squares = np.einsum("ij,ij->i", predicted, predicted)[of_response]
        else:
            given = predicted[of_response]
            if self.of_positive:
                ones = responses.option == 1
                given = np.where(ones, given, 1 - given)
                least, most = np.where(ones, least, 1 - most), np.where(ones, most, 1 - least)
            elif _add_up_to_over_one(responses, given):
                raise InputError(
                    "its predictions for one stimulus's different responses add up to over 1. Each "
                    "must be the probability of the response given"
                )
        wrong = (given == 0).sum()
        given = np.select([given == 0, given == 1], [least, most], given)
        if not given.all():
            raise InputError(
                f"{wrong} of its predictions are exactly 0 or 1 and were wrong, so its deviance is "
                "infinite"
            )
        if wrong:
            warnings.append(
                f"{wrong} predictions of {name!r} were rounded to 0 or 1 and were wrong. They "
                "count as half a last decimal from that, so its deviance may be higher."
            )
        return given, squares

    def _require(self, valid: np.ndarray, rows: np.ndarray, problem: str) -> None:
        if not valid.all():
            first = row_name(self.index, self.index[rows[~valid][0]])
            raise InputError(f"{(~valid).sum()} of its predictions {problem}, the first in {first}")


def softmax_columns(
    table: pd.DataFrame, prefixes: list[str], taken: list[str], options: Options
) -> dict[str, dict[str, str]]:
    """Return each prefix's columns, by the label of their answer, in the order of the options.

    A column belongs to the longest prefix that begins it, unless another option has `taken` it.
    """
    found: dict[str, dict[str, str]] = {prefix: {} for prefix in prefixes}
    others = set(map(fold, taken))
    for name in (str(name).strip() for name in table.columns if fold(name) not in others):
        if starts := [own for own in prefixes if name.casefold().startswith(own.casefold())]:
            prefix = max(starts, key=len)
            found[prefix][label(name[len(prefix) :])] = name
    labels = [label(name) for name in listed(options.counts)]
    labels = labels or list(next(iter(found.values()), {}))
    size = options.options or len(labels)
    for prefix, columns in found.items():
        enough = set(labels) <= set(columns) if options.counts else set(labels) == set(columns)
        if not enough or size != len(labels) or not 2 <= size <= MAX_OPTIONS:
            after = "the name of its --counts column" if options.counts else "its label"
            raise InputError(
                f"--softmax needs a column for each option, named {prefix!r} and then {after}, and "
                f"no others that begin so. It has {quoted(columns.values(), 12) or 'none'}."
            )
    return {prefix: {name: found[prefix][name] for name in labels} for prefix in prefixes}


def _rounding_limits(values: np.ndarray) -> Interval:
    """Return what a saved 0 and 1 stand for: the probabilities half a last decimal from them.

    The decimals are read from the largest values, since a format of significant digits gives small
    ones more. Predictions that show no rounding, or are all 0 or 1, mean what they say.
    """
    inner = values[(values > 0) & (values < 1)]
    if 0 < len(inner) < values.size:
        large = inner[inner >= inner.max() / 10]
        for steps in 10.0 ** np.arange(1, MAX_DECIMALS + 1):
            if np.abs(large * steps - np.round(large * steps)).max() < 1e-3:
                return Interval(min(0.5 / steps, inner.min()), max(1 - 0.5 / steps, inner.max()))
    return Interval(0.0, 1.0)


def _add_up_to_over_one(responses: Responses, given: np.ndarray) -> bool:
    """Say whether one prediction a stimulus was given, whatever the response."""
    means = responses.by_tally(given)
    if np.bincount(responses.tallies.stimulus, means).max() <= 1 + ROUNDING:
        return False
    return bool(np.abs(given - means[responses.tallies.of_row]).max() <= 1e-3)
