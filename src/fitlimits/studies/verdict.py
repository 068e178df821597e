"""What a claim is, and the few statistical conventions that all rules share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy.special import ndtri

VERDICTS = ("reproduced", "partly", "not reproduced", "not tested")
REPRODUCED, PARTLY, NOT_REPRODUCED, NOT_TESTED = VERDICTS
SMALL_N = (3, 10)  # below three points, three parameters have no single best fit

Config = dict[str, Any]
# Reads a result table by its path under the results folder.
Tables = Callable[[str], pd.DataFrame]


@dataclass(frozen=True)
class Finding:
    """What was measured, with ± one Monte Carlo standard error, and the verdict it earns."""

    measured: str
    verdict: str


@dataclass(frozen=True)
class Claim:
    """A statement of a paper, the paper's own value, our rule in words, and the rule as code.

    `evidence` names the figures, tables and departures of the report that bear on it.
    """

    id: str
    claim: str
    paper: str
    rule: str
    test: Callable[[Tables, Config], Finding]
    evidence: tuple[str, ...] = ()


def not_tested(need: str, measured: str = "") -> Finding:
    """Return the finding for settings that cannot decide the claim, after what they did measure."""
    return Finding(f"{measured} Needs {need}.".strip(), NOT_TESTED)


def verdict(fully: object, partly: object) -> str:
    """Choose the verdict from a rule's two conditions."""
    return REPRODUCED if fully else PARTLY if partly else NOT_REPRODUCED


def critical(comparisons: int) -> float:
    """Return how many standard errors keep the false-alarm rate at 5% over all comparisons."""
    return float(ndtri(1 - 0.025 / comparisons))
