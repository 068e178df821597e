"""A criterion that changes between blocks of stimuli, whose passes come close together."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, softmax

from fitlimits.oracle.deviance import expected_deviance
from fitlimits.scoring.models import Score
from fitlimits.scoring.order import occasions
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.usable import usable_trials
from fitlimits.scoring.variance import unevenness


def trials(stimulus, option):
    return Responses(stimulus, option * 1, np.ones(len(option), int))


def in_blocks(sizes, passes, rng):
    """Return the stimulus and the block of each trial. Each pass has its own order."""
    blocks = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    stimulus = np.concatenate([rng.permutation(own) for own in blocks for _ in range(passes)])
    return stimulus, np.arange(len(sizes)).repeat(np.multiply(sizes, passes))


@pytest.mark.parametrize("seed", range(5))
def test_no_occasion_spans_two_blocks_whatever_their_sizes_and_lost_trials(seed):
    rng = np.random.default_rng(seed)
    stimulus, block = in_blocks(rng.integers(8, 60, 30), 3, rng)
    kept = rng.random(len(block)) > 0.03
    responses = trials(np.unique(stimulus[kept], return_inverse=True)[1], block[kept] % 2)
    occasion = occasions(responses, np.arange(kept.sum()))
    assert len({*zip(occasion, block[kept], strict=True)}) == len({*occasion})


def test_a_few_stimuli_that_recur_through_the_session_leave_the_blocks_apart():
    rng = np.random.default_rng(0)
    stimulus, block = in_blocks([10] * 30, 3, rng)
    places = np.sort(rng.choice(900, 12, replace=False))
    stimulus = np.insert(stimulus, places, 300 + np.arange(12) % 3)
    occasion = occasions(trials(stimulus, stimulus % 2), np.arange(912))[stimulus < 300]
    assert len({*zip(occasion, block, strict=True)}) == len({*occasion})


@pytest.mark.slow
@pytest.mark.parametrize("whole", [True, False])
def test_a_bias_among_six_options_that_each_block_draws_does_not_reject_the_true_model(whole):
    rng, rejected = np.random.default_rng(0), []
    for _ in range(100):
        stimulus, block = in_blocks([20] * 15, 3, rng)
        logits, biases = rng.normal(0, 2.5, (300, 6)), rng.normal(0, 0.7, (15, 6))
        option = (logits[stimulus] + biases[block] + rng.gumbel(size=(900, 6))).argmax(1)
        mu = softmax(logits[:, None] + biases, 2).mean(1)[stimulus]
        responses = Responses(stimulus, option, np.ones(900, int), 6)
        oracle = usable_trials(responses, np.arange(900), rng).oracle
        score = Score(oracle, mu[range(900), option], (mu**2).sum(1) if whole else None)
        rejected.append(score.gap_p < 0.05)
    assert np.mean(rejected) <= 0.115  # three standard errors over 5%


def test_unevenness_is_the_ratio_of_the_jacobians_traces():
    rng, stimulus = np.random.default_rng(0), np.arange(40_000).repeat(2)
    mu = softmax(rng.normal(0, 2.5, (40_000, 5)), 1)
    option = (np.log(mu)[stimulus] + rng.gumbel(size=(80_000, 5))).argmax(1)
    jacobians = mu[:, None] * (np.eye(5) - mu[..., None])
    expected = (jacobians**2).mean(0).sum() / (jacobians.mean(0) ** 2).sum()
    responses = Responses(stimulus, option, np.ones(80_000, int), 5)
    assert unevenness(responses, mu[stimulus, option]) == pytest.approx(expected, rel=0.03)


def test_a_time_that_names_only_the_block_gives_each_block_one_occasion():
    stimulus, block = in_blocks([30, 12, 50, 25], 2, np.random.default_rng(0))
    occasion = occasions(trials(stimulus, block % 2), block)
    assert len({*zip(occasion, block, strict=True)}) == len({*occasion}) == 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stimuli", "sizes", "passes"), [(1500, (15, 60), 2), (500, (5, 6), 2), (100, (5, 6), 20)]
)
def test_the_pairs_z_is_standard_under_a_criterion_that_each_block_draws(stimuli, sizes, passes):
    rng, z = np.random.default_rng(0), []
    for _ in range(120):
        stimulus, block = in_blocks(rng.integers(*sizes, stimuli * 2 // sum(sizes)), passes, rng)
        odds, shifts = rng.normal(0, 1.5, stimulus.max() + 1), rng.normal(0, 0.8, block.max() + 1)
        option = rng.random(len(block)) < expit(odds[stimulus] + shifts[block])
        mu = expit(odds[:, None] + shifts).mean(1)[stimulus]
        oracle = usable_trials(trials(stimulus, option), np.arange(len(block)), rng).oracle
        z.append(Score(oracle, np.where(option, mu, 1 - mu)).pairs_z)
    assert abs(np.mean(z)) < 0.3  # three standard errors
    assert np.std(z) == pytest.approx(1, abs=0.2)


@pytest.mark.slow
def test_the_ceilings_interval_allows_for_the_error_of_the_correction():
    """Sharp bounds from six passes are tight, and blocks of four say little of their criterion."""
    rng, covered = np.random.default_rng(0), []
    for _ in range(100):
        stimulus, block = in_blocks([4] * 250, 6, rng)
        odds, shifts = rng.normal(0, 1.8, 5000), rng.normal(0, 0.7, 250)
        option = rng.random(len(block)) < expit(odds[stimulus] + shifts[block])
        truth = expected_deviance(expit(odds[:, None] + shifts).mean(1)).mean()
        oracle = usable_trials(trials(stimulus, option), np.arange(len(block)), rng).oracle
        covered.append(oracle.bounds.interval.low <= truth <= oracle.bounds.interval.high)
    assert np.mean(covered) >= 0.92


def test_a_criterion_that_is_seen_to_move_excuses_a_lasting_shift_of_its_size():
    """It takes new values of sd 1 for each pass of each block, so that the passes share none."""
    rng, rejected = np.random.default_rng(0), []
    for _ in range(200):
        stimulus, _ = in_blocks([50, 50], 2, rng)
        odds = rng.normal(0, 1.5, 100)[stimulus]
        option = rng.random(200) < expit(odds + rng.normal(size=4).repeat(50))
        mu = expit(odds[:, None] + stats.norm.ppf(np.arange(0.025, 1, 0.05))).mean(1)
        oracle = usable_trials(trials(stimulus, option), np.arange(200), rng).oracle
        rejected.append(Score(oracle, np.where(option, mu, 1 - mu)).gap_p < 0.05)
    assert np.mean(rejected) <= 0.1  # three standard errors over 5%
