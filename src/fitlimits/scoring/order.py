"""What the order of the trials can tell: whether it is one of time, and what came close together.

Each row of the responses must be one trial, and `time` has shape (rows,).
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import chdtrc

from fitlimits.scoring.responses import Responses

ONE_WAY_CHANGES = 20  # so many changes of answer, and never one back, are no observer's doing
# An occasion holds BLUR / √pairs stimuli, so that what it blurs of a fast drift shrinks with the
# standard error. With under NOISE / stimuli, their own differences would pass for a drift.
BLUR, NOISE = 50, 100


def _by_stimulus(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Return the rows sorted by stimulus and then by time, as `np.lexsort` would, but faster."""
    order, rows = np.argsort(time, kind="stable"), len(time)
    return order[np.sort(responses.stimulus[order] * rows + np.arange(rows)) % rows]


def pass_numbers(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Number each stimulus's rows from 0 in the order of `time`, with ties as they come."""
    order, numbers = _by_stimulus(responses, time), np.empty(len(time), int)
    starts = np.cumsum(responses.passes) - responses.passes
    numbers[order] = np.arange(len(order)) - starts[responses.stimulus[order]]
    return numbers


def first_answers(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Say for each row whether it is its rater's first answer to its stimulus."""
    pair = np.unique(responses.stimulus * len(time) + responses.rater, return_inverse=True)[1]
    return pass_numbers(replace(responses, stimulus=pair), time) == 0


def file_time(responses: Responses) -> np.ndarray | None:
    """Return the rows' numbers as their time, or None if the rows were sorted by response.

    Sorting shows in that a stimulus's answer changes from j to k but never from k to j: either
    throughout or, if each session was sorted by itself, from one pass to the next.
    """
    order, size = _by_stimulus(responses, np.arange(len(responses.count))), responses.options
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


def ungrouped_time(responses: Responses, rows: np.ndarray) -> np.ndarray:
    """Return the numbers of the passes if the file lists stimulus by stimulus, and else its `rows`.

    Such a list was most likely sorted, so that its neighbours may be alike without any drift.
    """
    grouped = np.count_nonzero(np.diff(responses.stimulus)) < len(responses.passes)
    return pass_numbers(responses, rows) if grouped else rows


def occasions(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Cut the session into blocks and those into equal stretches, and number each row's stretch.

    A block ends, as a state may, where no stimulus awaits a pass within four times the median wait.
    A stretch is as long as that wait, or a multiple if that is too short. There is only one if
    raters gave the answers, or if `time` only numbers the stimuli.
    """
    _, moment, size = np.unique(time, return_inverse=True, return_counts=True)
    place, passes = np.cumsum(size) - size / 2, responses.passes
    moments, ends = moment[_by_stimulus(responses, moment)], np.cumsum(passes)
    since, until = (np.delete(own, ends[:-1] - 1) for own in (moments[:-1], moments[1:]))
    if responses.rater is not None or (len(size) == len(passes) and (since == until).all()):
        return np.zeros(len(time), int)
    wait = max(np.median(waits := place[until] - place[since]), 1)
    tally, usual = partial(np.bincount, minlength=len(size)), waits <= 4 * wait
    closes = np.cumsum(tally(since[usual]) - tally(until[usual])) == 0
    repeated = np.cumsum(tally(moments[ends - 1][passes > 1]))[closes]
    fewest = np.clip(max(BLUR / np.sqrt(passes @ (passes - 1) / 2), NOISE / repeated[-1]), 2, 10)
    joined = (repeated - 1) * max(round(repeated[-1] / fewest), 1) // repeated[-1]
    borders = np.append(0, np.cumsum(size)[closes][np.diff(joined, append=-2) != 0])
    length = wait * (1 if wait >= fewest else np.ceil(fewest * passes.mean() / wait))
    counts = np.maximum(np.round(np.diff(borders) / length), 1)
    return np.interp(place, borders, np.append(0, np.cumsum(counts))).astype(int)[moment]


def predecessors(responses: Responses, time: np.ndarray) -> np.ndarray:
    """Return the row before each, or −1 if that is unknown or has the same stimulus."""
    _, moment, size = np.unique(time, return_inverse=True, return_counts=True)
    alone = np.full(len(size) + 1, -1)  # the last entry stands before the first moment
    alone[moment] = np.where(size[moment] == 1, np.arange(len(time)), -1)
    rows = np.where(size[moment] == 1, alone[moment - 1], -1)
    return np.where(responses.stimulus[rows] == responses.stimulus, -1, rows)


def response_before(responses: Responses, rows: np.ndarray, option: int) -> np.ndarray:
    """Return whether each of the predecessors' `rows` got `option`, less its rate; 0 if unknown."""
    return np.append((responses.option == option) - responses.rates[option], 0)[rows]


def shift_p(responses: Responses, time: np.ndarray) -> float | None:
    """Test for a trend with the number of the pass. For two passes that is McNemar's test."""
    trend = pass_numbers(responses, time) - pass_numbers(responses, -time)
    return _shuffled_p(responses, lambda _: trend)


def history_p(responses: Responses, time: np.ndarray) -> float | None:
    """Test whether a response repeats the one before more, or less, than its stimulus explains."""
    rows = predecessors(responses, time)
    return _shuffled_p(responses, partial(response_before, responses, rows))


def _shuffled_p(responses: Responses, cause: Callable[[int], np.ndarray]) -> float | None:
    """Test whether each option follows its `cause`, or return None if there is nothing to test.

    It is a score test, with the variance from shuffling each stimulus's responses among its passes.
    """
    squares, freedoms = [], np.maximum(responses.passes - 1, 1)
    for option in responses.common:
        x, k = responses.centred(cause(option)), responses.sum(y := responses.option == option)
        if (variance := responses.sum(x**2) / freedoms @ (k - k**2 / responses.passes)) > 1e-9:
            squares.append((x @ y) ** 2 / variance)
    freedom = max(len(squares) - 1, 1)  # the options' shares add up to 1
    return float(chdtrc(freedom, freedom * np.mean(squares))) if squares else None
