"""Tests that passes are independent of the time and of the response before.

Both ask what shuffling each stimulus's responses among its own passes would give, so neither can
mistake a difference between stimuli for an effect of order. Each row must be one response.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from fitlimits.oracle.responses import Responses


def pass_shift_p(responses: Responses, time: np.ndarray) -> float | None:
    """Test whether the options' rates drift from a stimulus's early passes to its late ones.

    This is Mantel's test for a trend in the rank of the pass, and McNemar's at two passes of two
    options. It is None if no stimulus has passes that differ both in `time` and in response.
    """
    stimulus, passes = responses.stimulus, responses.passes
    moments, time = np.unique(time, return_inverse=True)
    keys = stimulus * len(moments) + time
    _, moment, tied = np.unique(keys, return_inverse=True, return_counts=True)
    rank = (np.cumsum(tied) - tied / 2)[moment]
    rank = (rank - (responses.sum(rank) / passes)[stimulus]) / passes[stimulus]
    trend = np.bincount(responses.option, rank, responses.options)
    spread = responses.sum(rank**2) / np.maximum(passes - 1, 1)
    table = _table(stimulus, responses.option, (len(passes), responses.options))
    covariance = (
        np.diag(spread @ table) - (table.T @ (table * (spread / passes)[:, None])).toarray()
    )
    variances, axes = np.linalg.eigh(covariance)
    kept = variances > 1e-9 * (1 + variances[-1])
    statistic = ((trend @ axes[:, kept]) ** 2 / variances[kept]).sum()
    return float(chdtrc(kept.sum(), statistic)) if kept.any() else None


def history_p(responses: Responses, time: np.ndarray) -> float | None:
    """Test whether a response repeats the one before it more, or less, than its stimulus explains.

    A trial that follows its own stimulus is left out, because the shuffle would move the response
    before it too. The result is None if that leaves nothing to test, or if `time` has ties.
    """
    order = np.argsort(time)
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


def _table(stimulus: np.ndarray, option: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Count each stimulus's options."""
    return csr_array((np.ones(len(stimulus)), (stimulus, option)), shape)
