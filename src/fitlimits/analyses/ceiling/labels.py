"""Number the labels of the answers as options, whether the stimuli share them or have their own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fitlimits.analyses.groups import Faults
from fitlimits.errors import InputError
from fitlimits.seeds import generator
from fitlimits.tables import cells
from fitlimits.tables.columns import quoted

OWN_SHARE = 1 / 3  # more of the answers than one stray label can have, beyond the commonest


@dataclass(frozen=True)
class Labelling:
    """What the user has said about the labels. `answers` below has a column of them for each pass.

    Attributes:
        options: How many answers there are, if that was said.
        positive: Of two, the label that counts as 1, if that was said.
        missing: The codes for no response, besides the usual ones.
        known: All the labels, if the names of the --softmax columns give them.
    """

    options: int | None
    positive: str | None
    missing: list[str]
    known: list[str]

    @property
    def size(self) -> int:
        return self.options or len(self.known) or 2

    def read(self, column: pd.Series) -> pd.Series:
        """Return the labels in the form in which they are compared, with NaN for no response."""
        labels = cells.labels(column)
        return labels.mask(labels.isin([*cells.MISSING, *self.missing]))

    def are_own(self, found: list[tuple[str, int]]) -> bool:
        """Say whether each stimulus has its own options, from the labels' counts, largest first."""
        if not self.options or self.known or self.positive is not None:
            return False
        counts = [count for _, count in found]
        return sum(counts[self.size :]) > OWN_SHARE * sum(counts)

    def shared(
        self, found: list[str], answers: pd.DataFrame, faults: Faults, warnings: list[str]
    ) -> dict[str, int]:
        """Return the option of each label. `found` lists those given, the commonest first."""
        size, labels = self.size, self.known or found
        if size == 2:
            numbers = dict(zip(_pair(labels, self.positive), (1, 0), strict=False))
        else:
            numbers = {label: number for number, label in enumerate(labels[:size])}
        extra = "a third response label" if size == 2 else f"one label more than --options {size}"
        problem = (
            f"{extra}. The {len(found)} labels are {quoted(found)}. If each is an answer, give "
            "their number with --options, or that of one stimulus if each has its own. Otherwise "
            "spell each answer one way, list the codes for no response under --missing, and drop "
            "rows that are not trials with --where."
        )
        if self.known:
            problem = (
                f"the --softmax columns are for {quoted(self.known)} alone. Add one for this "
                "answer or, if it stands for no response, list it under --missing."
            )
        for _, column in answers.items():
            faults.add(column, column.notna() & ~column.isin(list(numbers)), problem)
        if len(found) > size:
            warnings.append(f"The {size} answers are taken to be {quoted(numbers)}.")
        elif len(found) == 1:
            warnings.append(
                "All responses are the same. If an empty cell is an answer, as in go/no-go, "
                "label it."
            )
        return numbers

    def own_numbers(
        self, stimuli: pd.Series, answers: pd.DataFrame, faults: Faults, warnings: list[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each answer's option, and its alphabetical rank among its stimulus's labels.

        Both have the shape of `answers`, with −1 for no response. Each stimulus's labels get their
        numbers in an order of its own that is drawn at random. Any order that followed the
        responses would make the first option look popular, which would change the base rates.
        """
        codes = pd.factorize(answers.to_numpy().ravel(), sort=True)[0]
        keys = stimuli.to_numpy().repeat(answers.shape[1])
        ranks = pd.Series(codes).where(codes >= 0).groupby(keys).rank(method="dense")
        ranks = (ranks.fillna(0).to_numpy(int) - 1).reshape(answers.shape)
        problem = (
            f"its stimulus has more than {self.size} different answers. Raise --options, or list "
            "the codes for no response under --missing."
        )
        for (_, column), own in zip(answers.items(), ranks.T, strict=True):
            faults.add(column, pd.Series(own >= self.size, column.index), problem)
        warnings.append(
            f"There are {codes.max() + 1} labels, so each stimulus is taken to have {self.size} "
            "options of its own. A prediction is the probability of the response given."
        )
        distinct, stimulus = np.unique(stimuli, return_inverse=True)
        in_order = np.tile(np.arange(self.size, dtype=np.int16), (len(distinct), 1))
        orders = generator(0, "ceiling", "own options").permuted(in_order, axis=1).astype(int)
        numbers = orders[stimulus[:, None], ranks.clip(0, self.size - 1)]
        return np.where(ranks >= 0, numbers, -1), ranks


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
