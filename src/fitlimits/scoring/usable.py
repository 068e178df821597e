"""From trials as they were run to an oracle whose assumptions hold: the order of the checks."""

from typing import NamedTuple

import numpy as np

from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.change import Change
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.stopping import singles_differ, sure_passes


class Usable(NamedTuple):
    """The trials that can be used, and their oracle.

    Attributes:
        oracle: That of the trials used, corrected for any change if their time is known.
        rows: For each row of its responses, the row of the original responses.
        stopped_after: The passes that were kept, if further ones depended on the responses.
        unlike_singles: How many stimuli were left out for being shown once and unlike the others.
    """

    oracle: Oracle
    rows: np.ndarray
    stopped_after: int | None
    unlike_singles: int


def usable_trials(
    responses: Responses,
    time: np.ndarray | None,
    rng: np.random.Generator,
    guide: np.ndarray | None = None,
    alone: int = 0,
) -> Usable:
    """Leave out the trials that would bias the oracle. No model has a say in that.

    Args:
        responses: Of which some are repeats.
        time: Each row's rank in time, if each row is one trial and their order is known.
        rng: Draws the first passes, where counts hide a stopping rule.
        guide: As for `Change`.
        alone: How many stimuli time-outs left with one response. If those are most of the stimuli
            with one, these stay: they are the hard ones, and the repeats already lack them.
    """
    rows, stopped_after, singles = np.arange(len(responses.count)), None, 0
    count, in_order = sure_passes(responses, time, rng)
    if count.sum() < responses.trials:
        responses, rows = responses.subset(count), rows[count > 0]
        stopped_after = int(responses.passes.max())
    if (responses.passes == 1).sum() > 2 * alone and singles_differ(responses):
        repeated = responses.passes[responses.stimulus] > 1
        responses, rows = responses.subset(responses.count * repeated), rows[repeated]
        singles = int((~repeated).sum())
    change = None
    if time is not None and in_order:
        change = Change(responses, time[rows], None if guide is None else guide[rows])
    unpaired = alone / (alone + responses.passes @ (responses.passes > 1))
    return Usable(Oracle(responses, change, unpaired), rows, stopped_after, singles)
