"""Where a statistic claims an exact mean or variance, every outcome is enumerated to check it."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linprog
from scipy.special import entr, expit, rel_entr, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from fitlimits.oracle.consistency import deviance_bounds, model_consistency_bounds
from fitlimits.scoring import gap, pairs, polynomials
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.models import Score
from fitlimits.scoring.order import history_p, shift_p
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.variance import cost_of_variation, distances, explainable_variance

CHANCES = st.floats(0.01, 0.99)
quick = settings(max_examples=20, deadline=None, derandomize=True)


def both(p):
    return np.column_stack([1 - p, p])


def draw(mu, passes, rng, fixed=False):
    return Oracle(Responses.from_table(rng.multinomial(passes, mu), fixed))


def score(oracle, p):
    return Score(oracle, p[oracle.responses.stimulus, oracle.responses.option])


def every_outcome(mu, passes):
    """Return responses with each possible outcome as a stimulus, and the outcomes' chances."""
    table = np.array([k for k in product(range(passes + 1), repeat=len(mu)) if sum(k) == passes])
    return Responses.from_table(table), stats.multinomial.pmf(table, passes, mu)


def holds(interval, truth):
    return interval[0] <= truth <= interval[1]


@quick
@given(CHANCES, CHANCES, st.integers(2, 6))
def test_distance_is_unbiased(mu, p, passes):
    responses, chances = every_outcome([1 - mu, mu], passes)
    found = distances(responses, np.array([1 - p, p])[responses.option])
    assert chances @ found.least == pytest.approx(2 * (mu - p) ** 2, abs=1e-12)


@quick
@given(st.integers(0, 999), st.integers(2, 4))
def test_distance_with_more_options_is_bracketed(seed, passes):
    mu, p = np.random.default_rng(seed).dirichlet([1] * 4, 2)
    responses, chances = every_outcome(mu, passes)
    found = distances(responses, p[responses.option])
    assert chances @ found.least - 1e-12 <= ((mu - p) ** 2).sum() <= chances @ found.most + 1e-12


@quick
@given(CHANCES, st.integers(2, 6))
def test_pairs_have_the_moments_that_the_test_assumes(mu, passes):
    responses, chances = every_outcome([1 - mu, mu], passes)
    total, variance, third = pairs.pair_terms(responses, np.array([1 - mu, mu])[responses.option])
    moments = [chances @ total**power for power in (1, 2, 3)]
    assert moments == pytest.approx([0, variance[0], third[0]], abs=1e-9)


@quick
@given(CHANCES, CHANCES)
def test_gap_bounds_hold_the_divergence(mu, p):
    responses, chances = every_outcome([1 - mu, mu], 3)
    responses.__dict__["trial_weights"] = chances  # so that each mean is an exact expectation
    bounds = score(Oracle(responses), both(np.full(4, p))).gap_bounds
    truth = 2 * rel_entr([mu, 1 - mu], [p, 1 - p]).sum()
    assert max(bound.value for bound in bounds.lower) <= truth + 1e-6
    assert min(bound.value for bound in bounds.upper) >= truth - 1e-6


@pytest.mark.parametrize("passes", [2, 3, 5, 40, 300])
@pytest.mark.parametrize("two", [True, False])
def test_polynomials_enclose_the_entropy_everywhere(passes, two):
    rng = np.random.default_rng(passes)
    x = np.append(rng.beta(0.2, 0.2, 2000), [0, 1])
    scores = polynomials._scores(passes, two, rng.dirichlet(np.ones(101)), 500)
    below, above = scores @ stats.binom.pmf(np.arange(passes + 1)[:, None], passes, x)
    truth = 2 * (entr(x) + two * entr(1 - x))
    assert (below - truth).max() < 1e-4
    assert (truth - above).max() < 1e-4


@pytest.mark.parametrize("consistency", [0.35, 0.45, 0.6, 0.9])
def test_bounds_for_three_options_are_those_of_a_linear_program(consistency):
    mu = np.array([(a, b, 120 - a - b) for a in range(121) for b in range(121 - a)]) / 120
    deviance = 2 * entr(mu).sum(1)
    given = {"A_eq": [(mu**2).sum(1), np.ones(len(mu))], "b_eq": [consistency, 1]}
    expected = linprog(deviance, **given).fun, -linprog(-deviance, **given).fun
    assert deviance_bounds(consistency, 3) == pytest.approx(expected, abs=1e-3)


@quick
@given(st.integers(0, 999), st.integers(2, 6))
def test_best_models_agreement_is_within_its_bounds(seed, options):
    rng = np.random.default_rng(seed)
    mu = rng.dirichlet(rng.uniform(0.1, 5, options), 20)
    low, high = model_consistency_bounds((mu**2).sum(1).mean(), mu.mean(0))
    assert mu.mean(0).max() <= low <= mu.max(1).mean() + 1e-12 <= high + 2e-12


def test_calibration_is_a_likelihood_ratio_test():
    rng = np.random.default_rng(0)
    odds = rng.normal(size=(150, 1)).repeat(2, 0)
    p, y = expit(odds[:, 0]), rng.binomial(1, expit(0.8 * odds[:, 0] + 0.2))
    refit = LogisticRegression(C=1e12, tol=1e-9).fit(odds, y).predict_proba(odds)
    expected = stats.chi2.sf(600 * (log_loss(y, p) - log_loss(y, refit)), 2)
    responses = Responses(np.arange(300) // 2, y, np.ones(300, int), fixed=True)
    found = pairs.PairsTest(Oracle(responses), np.where(y, p, 1 - p), None).calibration_p
    assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "stimuli", "passes", "fixed"),
    [(2, 200, 8, False), (2, 7, 60, True), (4, 200, 5, False)],
)
def test_level_power_and_coverage(options, stimuli, passes, fixed):
    rng = np.random.default_rng(0)
    seen = rng.normal(0, 1.4, (stimuli if fixed else 50_000, options))
    mu, p = softmax(seen + rng.normal(0, 0.7, seen.shape), 1), softmax(0.9 * seen, 1)
    share = 1 - ((mu - p) ** 2).mean(0).sum() / mu.var(0).sum()
    truth, above = 2 * entr(mu).sum(1).mean(), 2 * rel_entr(mu, p).sum(1).mean()
    runs = []
    for _ in range(100):
        shown = np.arange(stimuli) if fixed else rng.integers(len(mu), size=stimuli)
        oracle = draw(mu[shown], passes, rng, fixed)
        true, model = score(oracle, mu[shown]), score(oracle, p[shown])
        lower, upper = oracle.polynomials
        runs.append(
            (
                true.gap_p > 0.05,
                model.gap_p < 0.05,
                holds(model.variance_share_interval, share),
                holds(model.gap_interval, above),
                holds((model.deviance - true.deviance).interval(), above),
                lower.interval()[0] <= truth <= upper.interval()[1],
            )
        )
    assert np.mean(runs, 0).min() >= 0.88  # three standard errors under 95%


@pytest.mark.slow
def test_share_interval_is_paired_and_so_not_much_wider_than_the_estimates_spread():
    rng, runs = np.random.default_rng(0), []
    for _ in range(40):
        mu = both(rng.beta(0.7, 0.7, 100).clip(1e-9, 1 - 1e-9))
        true = score(draw(mu, 20, rng), mu)
        runs.append((true.share, *true.share_interval))
    share, low, high = np.transpose(runs)
    assert 0.8 < np.mean(high - low) / (2 * 1.96 * share.std()) < 1.6


@pytest.mark.parametrize("passes", [2, 4])
@pytest.mark.parametrize("values", [(0.05, 0.95), (0.001, 0.5, 0.999)])
def test_share_interval_holds_where_the_oracle_is_at_either_of_its_bounds(values, passes):
    rng = np.random.default_rng(0)
    mu = both(rng.choice(values, 20_000))
    low, high = score(draw(mu, passes, rng), mu).share_interval
    assert low < 1 < high < low + 0.45


def test_the_variance_of_mu_is_corrected_for_the_bias_from_fitting_the_base_rate():
    """Every experiment with four stimuli is enumerated. Uncorrected, the mean is 41% too low."""
    mu, expected = np.array([0.1, 0.8]), 0.0
    chances = stats.binom.pmf(np.arange(3)[:, None], 2, mu).mean(1)
    for ones in map(np.array, product(range(3), repeat=4)):
        found = explainable_variance(Responses.from_table(np.column_stack([2 - ones, ones])))
        expected += chances[ones].prod() * found.value
    assert expected == pytest.approx(2 * mu.var())


def test_predictions_that_leak_between_passes_get_their_true_distance():
    mu, leak, expected, truth = 0.7, 0.3, 0.0, 0.0
    for y in map(np.array, product(range(2), repeat=2)):
        p = 0.4 + leak * y[::-1]  # each prediction follows the other pass's response
        responses, given = Responses(np.zeros(2, int), y, np.ones(2, int)), np.where(y, p, 1 - p)
        chance = stats.bernoulli.pmf(y, mu).prod()
        found = distances(responses, given).least[0] + cost_of_variation(responses, given).value
        expected, truth = expected + chance * found, truth + chance * 2 * np.mean((mu - p) ** 2)
    assert expected == pytest.approx(truth)


@quick
@given(st.integers(0, 999), st.integers(2, 4))
def test_distance_of_a_whole_output_is_unbiased(seed, passes):
    mu, p = np.random.default_rng(seed).dirichlet([1] * 4, 2)
    responses, chances = every_outcome(mu, passes)
    found = distances(responses, p[responses.option], np.full(len(responses.option), p @ p))
    assert chances @ found.least == pytest.approx(((mu - p) ** 2).sum())


@pytest.mark.slow
def test_variance_share_covers_where_most_runs_give_none():
    rng, held = np.random.default_rng(0), []
    for _ in range(2500):
        mu = both(expit(rng.normal(2.5, 1.7, 50)))
        if interval := score(draw(mu, 2, rng), mu).variance_share_interval:
            held.append(holds(interval, 1))
    assert 300 < len(held) < 800
    assert np.mean(held) >= 0.93


@pytest.mark.slow
def test_share_interval_covers_with_few_stimuli_and_many_passes():
    rng, held = np.random.default_rng(0), []
    for _ in range(250):
        mu = both(rng.random(50))
        held.append(holds(score(draw(mu, 40, rng), mu).share_interval, 1))
    assert np.mean(held) >= 0.91  # three standard errors under 95%


def test_five_passes_cannot_fix_a_diffuse_law_of_ten_options_within_the_same_width():
    """Two laws with the same moments up to the fifth give the same data, however many stimuli."""
    rng = np.random.default_rng(0)

    def moments(mu):
        second, third, fourth, fifth = ((mu**power).sum(1) for power in range(2, 6))
        return np.array([mu.sum(1), second, third, fourth, fifth, second**2, second * third])

    atoms = []
    for large, small in product(range(1, 6), range(10)):  # some free chances, and some equal ones
        if large + small <= 10:
            parts = rng.dirichlet(np.ones(large + (small > 0)), 200)
            equal = np.repeat(parts[:, -1:] / max(small, 1), small, 1)
            atoms.append(np.hstack([parts[:, :large], equal, np.zeros((200, 10 - large - small))]))
    atoms, mu = np.vstack(atoms), rng.dirichlet([0.3] * 10, 10_000)
    alike, deviance = {"A_eq": moments(atoms), "b_eq": moments(mu).mean(1)}, 2 * entr(atoms).sum(1)
    least, most = linprog(deviance, **alike).fun, -linprog(-deviance, **alike).fun
    low, high = draw(mu, 5, rng).bounds.interval
    assert low < least < most < high
    assert 0.26 < most - least < high - low < 1.5 * (most - least)


def test_five_passes_of_ten_options_give_a_narrow_interval():
    rng = np.random.default_rng(0)
    mu = softmax(rng.normal(0, 2, (10_000, 10)) + 8 * (np.arange(10) == 0), 1)
    low, high = draw(mu, 5, rng).bounds.interval
    assert low < 2 * entr(mu).sum(1).mean() < high < low + 0.22


def test_fixed_stimuli_count_the_error_of_predictions_that_vary():
    rng = np.random.default_rng(0)
    stimulus, runs = np.arange(700) % 7, []
    for _ in range(200):
        y = rng.binomial(1, 0.5, 700)
        responses = Responses(stimulus, y, np.ones(700, int), fixed=True)
        a, b = (np.where(y, p, 1 - p) for p in rng.uniform(0.3, 0.7, (2, 700)))
        runs.append((responses.deviance(a) - responses.deviance(b)).p_not_zero())
    assert 0.01 <= np.mean(np.array(runs) < 0.05) <= 0.1


def test_a_few_unanimous_passes_do_not_settle_a_comparison():
    responses = Responses.from_table(np.array([[0, 2]]), fixed=True)
    a, b = (responses.deviance(np.array([p])) for p in (0.6, 0.7))
    assert (a - b).p_not_zero() > 0.05


@pytest.mark.slow
@pytest.mark.parametrize("options", [2, 4])
@pytest.mark.parametrize(("stimuli", "lapse"), [(50, 1e-4), (50, 0.005), (50, 0.05), (500, 0.003)])
def test_all_but_certain_observers_raise_few_false_alarms(stimuli, lapse, options):
    rng, usual = np.random.default_rng(0), np.eye(options)[np.arange(stimuli) % options]
    mu, bold = (np.where(usual, 1 - rate, rate / (options - 1)) for rate in (lapse, lapse / 200))
    alarms = []
    for _ in range(100):
        oracle = draw(mu, 2, rng)
        true = score(oracle, mu)
        alarms.append((true.gap_p < 0.05, true.less(score(oracle, bold)).interval()[0] > 0))
    assert (np.mean(alarms, 0) <= [0.1, 0.06]).all()  # two standard errors over 5% and 2.5%


@pytest.mark.slow
@pytest.mark.parametrize("lapse", [0.0003, 0.001, 0.002])
def test_a_comparison_covers_where_it_turns_on_a_few_lapses(lapse):
    rng, held = np.random.default_rng(0), []
    mu, bold = (both(np.tile([rate, 1 - rate], 500)) for rate in (lapse, lapse / 200))
    truth = 2 * rel_entr(mu, bold).sum(1).mean()
    for _ in range(300):
        oracle = draw(mu, 2, rng)
        held.append(holds(score(oracle, bold).less(score(oracle, mu)).interval(), truth))
    assert np.mean(held) >= 0.925  # two standard errors under 95%


@pytest.mark.parametrize("lapse", [0.001, 0.01, 0.03, 0.04, 0.05, 0.07, 0.1, 0.2, 0.5])
def test_exact_level_of_the_pairs_for_fifty_like_stimuli(lapse):
    responses, chances = every_outcome([1 - lapse, lapse], 2)
    terms = pairs.pair_terms(responses, np.array([1 - lapse, lapse])[responses.option])
    counts = np.array([(a, b, 50 - a - b) for a in range(51) for b in range(51 - a)])
    alarms = pairs.pairs_p(terms @ counts.T) < 0.05 * gap.PAIRS_LEVEL
    assert stats.multinomial.pmf(counts, 50, chances) @ alarms < 0.06


def test_a_constant_may_explain_nothing_of_balanced_levels():
    mu = both(expit(np.linspace(-4, 4, 20)))
    oracle = draw(mu, 200, np.random.default_rng(0))
    assert holds(score(oracle, np.full_like(mu, 0.5)).variance_share_interval, 0)


def test_shift_at_two_passes_is_mcnemars_test():
    first, second = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [30, 22, 9, 40], axis=1)
    responses = Responses(np.tile(np.arange(101), 2), np.append(first, second), np.ones(202, int))
    expected = stats.chi2.sf((22 - 9) ** 2 / (22 + 9), 1)
    assert shift_p(responses, np.arange(202)) == pytest.approx(expected)
    assert shift_p(responses, responses.stimulus) is None


def test_history_is_measured_against_every_shuffle():
    # Stimulus 0 comes six times, each after a stimulus that is shown only once.
    before, now = np.array([1, 1, 1, 0, 0, 1]), np.array([1, 1, 0, 0, 0, 1])
    stimulus = np.column_stack([np.arange(1, 7), np.zeros(6, int)]).ravel()
    responses = Responses(stimulus, np.column_stack([before, now]).ravel(), np.ones(12, int))
    shuffles = [(np.isin(range(6), ones) == before).sum() for ones in combinations(range(6), 3)]
    z = ((before == now).sum() - np.mean(shuffles)) / np.std(shuffles)
    assert history_p(responses, np.arange(12)) == pytest.approx(2 * stats.norm.sf(z))
