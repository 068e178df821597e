"""Bounds on the oracle's deviance that are plain means over stimuli, for any number of options.

An option with probability x adds −x·log x to the entropy. Give a score s(k) to its being chosen k
times in M passes. The expected score is a Bernstein polynomial in x of degree M. If that lies below
−x·log x everywhere, the mean score is an unbiased estimate of a lower bound. Likewise from above.

We start from the scores (k/M)·[ψ(M) − ψ(k)], whose polynomial is the Taylor series of −x·log x at
1, and correct those of the lowest and highest counts. A quadratic program chooses the corrections
that make the bound tightest, with a ridge penalty, since large scores have a large sampling error.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.optimize import nnls
from scipy.special import digamma, entr

from fitlimits.oracle.counts import MAX_PASSES, binomial
from fitlimits.scoring.means import Mean
from fitlimits.scoring.responses import Responses

CORRECTED = 12  # counts this near to 0 or to M; beyond them the series is all but exact
INVERSE_RIDGE = 0.15  # the ridge penalty is 1 / (INVERSE_RIDGE·√stimuli)
UNSEEN_DISSENTS = 1.5  # so that unanimous repeats do not count as certainty

_GRID = np.sin(np.linspace(0, np.pi / 2, 101)) ** 2
_BASE = MAX_PASSES + 1


def polynomial_bounds(responses: Responses) -> tuple[Mean, Mean]:
    """Estimate a lower and an upper bound on the oracle's deviance on one trial."""
    repeated = responses.passes[responses.passes > 1]
    mixing, sizes = _smooth_distribution(responses), np.unique(repeated)
    # The scores for each number of passes lie end to end. Stimuli shown once have no weight.
    blocks = [np.zeros((2, 2))]
    blocks += [_scores(int(size), responses.options == 2, mixing, len(repeated)) for size in sizes]
    starts = np.zeros(sizes[-1] + 1, int)
    starts[sizes] = 2 + np.cumsum(sizes + 1) - (sizes + 1)
    below, above = (_mean(responses, side, starts[responses.passes]) for side in np.hstack(blocks))
    return below, above


def _scored(responses: Responses) -> tuple[np.ndarray, int]:
    """Return which tallies get a score, and how many options do.

    Of two options the positive one stands for both, so that its scores can follow a bias.
    """
    option = responses.tallies.option
    return (option == 1, 1) if responses.options == 2 else (option >= 0, responses.options)


def _smooth_distribution(responses: Responses) -> np.ndarray:
    """Return how many of a stimulus's scored options to expect at each probability in `_GRID`.

    It is a binomial mixture fit by EM, stopped early. Scores tuned to the very counts, or to a
    fit that follows their noise, would seem tighter than they are.
    """
    scored, options = _scored(responses)
    stimulus, _, count, _ = responses.tallies
    passes = responses.passes
    never = options - np.bincount(stimulus, scored)
    keys = np.append(passes[stimulus] * _BASE + count, passes * _BASE)
    outcomes, outcome = np.unique(keys, return_inverse=True)
    times = np.bincount(outcome, np.append(scored, never))
    kept = (times > 0) & (outcomes >= 2 * _BASE)
    likelihoods = binomial(*divmod(outcomes[kept], _BASE), _GRID)
    shares = times[kept] / times[kept].sum()
    mixing = np.full(len(_GRID), 1 / len(_GRID))
    for _ in range(int(np.sqrt((passes > 1).sum())) + 1):
        mixing *= shares / (likelihoods @ mixing) @ likelihoods
    return options * mixing


def _corrected(passes: int) -> np.ndarray:
    """Return the counts, out of so many passes, whose scores are corrected."""
    count = np.arange(passes + 1)
    return count[np.minimum(count, passes - count) <= CORRECTED]


@lru_cache(maxsize=64)
def _series(passes: int, both: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the Taylor series' scores, its remainder, and the corrected counts' probabilities.

    The shapes are (passes + 1,), (points,) and (corrected counts, points), on a fine grid of x.
    With `both`, the series is that of the binary entropy, −x·log x − (1 − x)·log(1 − x).
    """
    points = 8 * (60 + 8 * int(np.sqrt(passes))) + 1
    x, count = np.sin(np.linspace(0, np.pi / 2, points)) ** 2, np.arange(passes + 1)
    scores = count / passes * (digamma(passes) - digamma(np.maximum(count, 1)))
    remainder = entr(x) - x * np.polyval(np.append(1 / count[-2:0:-1], 0), 1 - x)
    if both:
        scores, remainder = scores + scores[::-1], remainder + remainder[::-1]
    return scores, remainder, binomial(passes, _corrected(passes), x)


def _scores(passes: int, both: bool, mixing: np.ndarray, stimuli: int) -> np.ndarray:
    """Return the deviance scores of the lower and of the upper bound, with shape (2, passes + 1).

    They are tightest under `mixing`, from `_smooth_distribution`, for this number of `stimuli`.
    """
    series, remainder, likelihoods = _series(passes, both)
    corrected, coarse = _corrected(passes), likelihoods[:, ::8]
    expected = binomial(passes, corrected, _GRID) @ mixing
    # Minimise Σ expected·correction + Σ (root·correction)² / 2, while the polynomial clears the
    # remainder. Around its free minimum that is a least-distance problem, whose dual NNLS solves.
    root = np.sqrt((expected + 1 / stimuli) / (INVERSE_RIDGE * np.sqrt(stimuli)))
    free, target = -expected / root**2, np.append(np.zeros(len(root)), 1.0)
    scores = np.tile(series, (2, 1))
    for row, sign in zip(scores, (-1, 1), strict=True):
        needed = sign * remainder[::8] - 1e-9 - free @ coarse
        scale = np.sqrt(-free @ expected) + 1
        system = np.vstack([coarse / root[:, None], needed / scale])
        residual = system @ nnls(system, target, maxiter=100_000)[0] - target
        correction = free - scale * residual[:-1] / residual[-1] / root
        row[corrected] += sign * correction
        # Between the coarse grid's points the polynomial may cross, by a little.
        row += sign * max(0, (sign * remainder - correction @ likelihoods).max())
    return 2 * scores


def _mean(responses: Responses, scores: np.ndarray, start: np.ndarray) -> Mean:
    """Average the scores over trials. A count k of stimulus i scores `scores[start[i] + k]`."""
    scored, options = _scored(responses)
    stimulus, _, count, _ = responses.tallies
    first, end = start[stimulus], start + responses.passes

    def contribution(count: np.ndarray) -> np.ndarray:
        return scored * (scores[first + count] - scores[first])

    values = np.bincount(stimulus, contribution(count)) + options * scores[start]
    weights = responses.repeat_weights
    dissent = scores[start + 1] - scores[start] + scores[end - 1] - scores[end]
    unseen = UNSEEN_DISSENTS * weights**2 @ np.abs(dissent) / (2 if options == 1 else 1)
    return replace(responses.mean(values, weights, contribution), unseen=float(unseen))
