"""What the order of the trials can tell: whether it is one of time, and whether history matters.

Each row of the responses must be one trial, and `time` has shape (rows,).
"""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from fitlimits.scoring.responses import Responses

ONE_WAY_CHANGES = 20  # so many changes of answer, and never one back, are no observer's doing


def pass_numbers(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Number each stimulus's rows from 0 in the order of `time`, with ties as they come."""
    order, numbers = np.lexsort((time, responses.stimulus)), np.empty(len(time), int)
    starts = np.cumsum(responses.passes) - responses.passes
    numbers[order] = np.arange(len(order)) - starts[responses.stimulus[order]]
    return numbers


def file_time(responses: Responses) -> np.ndarray | None:
    """Return the rows' numbers as their time, or None if the rows were sorted by response.

    Sorting shows in that a stimulus's answer changes from j to k but never from k to j: either
    throughout or, if each session was sorted by itself, from one pass to the next.
    """
    order, size = np.argsort(responses.stimulus, kind="stable"), responses.options
    stimulus, option = responses.stimulus[order], responses.option[order]
    changed = np.flatnonzero((stimulus[1:] == stimulus[:-1]) & (option[1:] != option[:-1]))
    step = changed - (np.cumsum(responses.passes) - responses.passes)[stimulus[changed]]
    forth = option[changed] * size + option[changed + 1]
    back = option[changed + 1] * size + option[changed]
    if not np.isin(back, forth).any():
        return None
    undone = np.isin(step * size**2 + back, step * size**2 + forth)
    # With many options, a change from j to k often occurs only once, and its reverse is then absent
    # by chance. So only the further occurrences of each change count as evidence of sorting.
    kinds = np.unique(step * size**2 + forth) // size**2
    recurring = np.bincount(step) - np.bincount(kinds)
    if ((np.bincount(step, undone) == 0) & (recurring >= ONE_WAY_CHANGES)).any():
        return None
    return np.arange(len(order))


def refined_time(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Break the ties in `time` by using the order of the rows, where that is clearly one of time.

    It is if `time` only rises through the file, as a session's number does, or if it rises in
    long runs and starts again, as a trial's number within its session does.
    """
    steps = np.diff(time)
    if len(np.unique(time)) == len(time) or (steps.min() < 0 and (steps <= 0).mean() > 0.1):
        return time
    return time if (rows := file_time(responses)) is None else rows


def history_p(responses: Responses, time: np.ndarray) -> float | None:
    """Test whether a response repeats the one before it more, or less, than its stimulus explains.

    The number of such repeats gets a chi-square test, with the mean and variance that it would have
    if each stimulus's responses were shuffled among its own passes.
    A trial that follows its own stimulus is left out, because the shuffle would move the response
    before it too. The result is None if that leaves nothing to test, or if `time` has ties.
    """
    order = np.argsort(time, kind="stable")
    if (time[order][1:] == time[order][:-1]).any():
        return None
    stimulus, option = responses.stimulus[order], responses.option[order]
    kept = stimulus[1:] != stimulus[:-1]
    stimulus, before, now = stimulus[1:][kept], option[:-1][kept], option[1:][kept]
    shape = len(responses.passes), responses.options
    a, b = _table(stimulus, before, shape), _table(stimulus, now, shape)
    passes = np.maximum(np.bincount(stimulus, minlength=shape[0]), 1)
    both = a * b
    expected = both.sum(axis=1) / passes
    spread = expected * (passes + expected) - (both * (a + b)).sum(axis=1) / passes
    variance = (spread / np.maximum(passes - 1, 1)).sum()  # Hoeffding's, for a shuffled sum
    excess = (before == now).sum() - expected.sum()
    return float(chdtrc(1, excess**2 / variance)) if variance > 1e-9 else None


def _table(stimulus: np.ndarray, option: np.ndarray, shape: tuple[int, int]) -> Any:
    """Count each stimulus's options: in a sparse array, unless there are only two."""
    if shape[1] == 2:
        return np.bincount(2 * stimulus + option, minlength=2 * shape[0]).reshape(shape) * 1.0
    return csr_array((np.ones(len(stimulus)), (stimulus, option)), shape)
