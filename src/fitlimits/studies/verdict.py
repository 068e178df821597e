"""What a claim is, and how noisy measurements are turned into a verdict.

A comparison has three outcomes: it clearly HOLDS, it clearly FAILS, or it is UNDECIDED because the
Monte Carlo error is too large. They are the numbers 1, −1 and 0, so that in Kleene's three-valued
logic "all" is `min`, "any" is `max` and "not" is the minus sign. A verdict that hinges on an
undecided comparison is "not tested". So a small run gives fewer verdicts, not different ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtri

VERDICTS = ("reproduced", "partly", "not reproduced", "not tested")
REPRODUCED, PARTLY, NOT_REPRODUCED, NOT_TESTED = VERDICTS
HOLDS, UNDECIDED, FAILS = 1, 0, -1
SMALL_N = (3, 10)  # below three points, three parameters have no single best fit
NEGLIGIBLE = 0.1  # a bias in log lengthscale, which is about 10%
# Much of a fitted lengthscale's variance comes from rare runaways. Fewer datasets than this often
# hold none, and their standard error is then far too small.
MIN_DATASETS = 100

Config = dict[str, Any]
# Reads a result table by its path under the results folder.
Tables = Callable[[str], pd.DataFrame]


@dataclass(frozen=True)
class Finding:
    """The measurements (± one standard error), their verdict, and its reason in one sentence."""

    measured: str
    verdict: str
    reason: str


@dataclass(frozen=True)
class Claim:
    """A statement of a paper, the paper's own evidence, our rule in words, and the rule as code.

    `evidence` names the figures, tables and departures of the report that bear on it.
    """

    id: str
    claim: str
    paper: str
    rule: str
    test: Callable[[Tables, Config], Finding]
    evidence: tuple[str, ...] = ()


def above(values: ArrayLike, limit: ArrayLike, errors: ArrayLike = 0.0) -> np.ndarray:
    """Return HOLDS, FAILS or UNDECIDED for each value, as to whether it is above the limit.

    A value decides the matter if its 95% interval excludes the limit. The intervals come from the
    standard `errors`, with Bonferroni's correction for the number of values. A missing value or
    error decides nothing.
    """
    excess = np.atleast_1d(np.asarray(values, float) - np.asarray(limit, float))
    margin = ndtri(1 - 0.025 / max(excess.size, 1)) * np.asarray(errors, float)
    return np.select([excess > margin, excess < -margin], [HOLDS, FAILS], UNDECIDED)


def below(values: ArrayLike, limit: ArrayLike, errors: ArrayLike = 0.0) -> np.ndarray:
    """Return the opposite of `above`."""
    return -above(values, limit, errors)


def at_least(count: int, outcomes: ArrayLike) -> int:
    """Return the outcome of the statement that `count` or more of these comparisons hold."""
    return int(np.sort(outcomes, axis=None)[-count])


def most(outcomes: np.ndarray) -> int:
    """Return the outcome of the statement that over half of these comparisons hold."""
    return at_least(outcomes.size // 2 + 1, outcomes)


def judge(
    *,
    fully: int,
    partly: int,
    measured: str,
    fact: str,
    conclusions: tuple[str, str, str],
    need: str = "",
) -> Finding:
    """Return the finding for the outcomes of a rule's two conditions.

    Args:
        fully: Whether the whole claim holds.
        partly: Whether a part of it, or a weaker form of it, holds.
        measured: The measurements, in sentences.
        fact: The measurement that decides the verdict, as the first half of the reason.
        conclusions: The second half, if the claim is reproduced, partly or not reproduced.
        need: What would decide the claim, if this run does not.
    """
    if fully == HOLDS:
        return Finding(measured, REPRODUCED, f"{fact}, {conclusions[0]}.")
    if fully == FAILS and partly == HOLDS:
        return Finding(measured, PARTLY, f"{fact}, {conclusions[1]}.")
    if fully == FAILS and partly == FAILS:
        return Finding(measured, NOT_REPRODUCED, f"{fact}, {conclusions[2]}.")
    return Finding(measured, NOT_TESTED, f"{fact}, but a verdict needs {need}.")


def not_tested(need: str) -> Finding:
    """Return the finding for settings under which the claim cannot even be measured."""
    return Finding("Nothing, at these settings.", NOT_TESTED, f"A verdict needs {need}.")
