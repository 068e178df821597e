"""Stopping rules, changes between passes, shared stimuli and internal noise, with a known truth."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, ndtr

from fitlimits import InputError
from fitlimits.scoring.change import Change
from fitlimits.scoring.means import Mean, ratio_interval
from fitlimits.scoring.models import Score
from fitlimits.scoring.noise import internal_noise, internal_noise_interval, latent_correlation
from fitlimits.scoring.order import file_time
from fitlimits.scoring.pooling import Panel
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.stopping import sure_passes
from fitlimits.scoring.usable import usable_trials
from fitlimits.studies.power.experiments import experiments


def trials(stimulus, option, options=2):
    return Responses(stimulus, option * 1, np.ones(len(option), int), options)


def counted(ones, passes):
    return Responses.from_table(np.column_stack([passes - ones, ones]))


def stopped(rule, options, stimuli=600):
    """Ask up to seven times, until `rule` says of a stimulus's counts that they are enough."""
    rng = np.random.default_rng(0)
    mu, going = rng.dirichlet([0.6] * options, stimuli), np.arange(stimuli)
    counts, rows = np.zeros(mu.shape, int), []
    for _ in range(7):
        answers = rng.multinomial(1, mu[going])
        counts[going] += answers
        rows.append([going, answers.argmax(1)])
        going = going[~rule(counts[going])]
    return trials(*np.hstack(rows), options), Responses.from_table(counts)


RULES = {  # each with the passes that every stimulus is sure to get
    "two votes": (lambda counts: counts.max(1) == 2, 2),
    "three votes": (lambda counts: counts.max(1) == 3, 3),
    "a lead of two": (lambda counts: np.diff(np.sort(counts))[:, -1] == 2, 2),
    "more if flagged": (lambda counts: counts.sum(1) == 2 + 2 * (counts[:, 0] > 0), 2),
}


@pytest.mark.parametrize("options", [2, 4])
@pytest.mark.parametrize("name", RULES)
def test_a_stopping_rule_leaves_the_first_passes(name, options):
    rule, sure = RULES[name]
    in_order, counts = stopped(rule, options)
    first = in_order.subset((np.arange(in_order.trials) < 600 * sure) * 1)
    for responses, time in (in_order, np.arange(in_order.trials)), (counts, None):
        used = responses.subset(sure_passes(responses, time, np.random.default_rng(0))[0])
        assert (used.passes == sure).all()
        assert used.agreement.mean() == pytest.approx(first.agreement.mean(), abs=0.03)


def test_repeats_that_follow_the_first_response_are_refused():
    responses, _ = stopped(lambda counts: counts.sum(1) > counts[:, 0].clip(0, 1), 2)
    with pytest.raises(InputError, match="depends on its first response"):
        sure_passes(responses, np.arange(responses.trials), np.random.default_rng(0))


@pytest.mark.parametrize(
    ("mu", "passes"),
    [
        ([0.5, 0.6, 0.75, 0.85, 0.92, 0.999], [40] * 5 + [20]),
        (ndtr(np.linspace(-2.4, 2.4, 7)), [20, 30, 40, 50, 40, 30, 20]),
        (np.append(expit(np.linspace(-3, 3, 200)), [0.995] * 20), [4] * 200 + [2] * 20),
    ],
)
def test_easy_stimuli_that_get_fewer_passes_by_plan_are_no_stopping_rule(mu, passes):
    rng, passes = np.random.default_rng(0), np.array(passes)
    runs = (counted(rng.binomial(passes, mu), passes) for _ in range(50))
    assert np.mean([sure_passes(own, None, rng)[0].sum() == passes.sum() for own in runs]) >= 0.96


@pytest.mark.parametrize(("stimuli", "mu"), [(30, 0.8), (100, 0.96)])
def test_a_few_ties_among_few_stimuli_still_show_the_rule(stimuli, mu):
    rng, found = np.random.default_rng(0), []
    for answers in rng.random((50, stimuli, 3)) < mu:
        tie = answers[:, 0] != answers[:, 1]
        responses = counted(answers[:, :2].sum(1) + tie * answers[:, 2], 2 + tie)
        found.append(sure_passes(responses, None, rng)[0].sum() == 2 * stimuli)
    assert np.mean(found) >= 0.96


def test_passes_that_follow_difficulty_are_all_used():
    run, rng = experiments(300)["hard get more"].run, np.random.default_rng(0)
    for _ in range(10):
        responses, _, time, *_ = run(300, 2, rng)
        assert sure_passes(responses, time, np.random.default_rng(0))[0].sum() == responses.trials


def test_a_shift_is_corrected_by_the_agreement_that_it_takes():
    rng, stimulus = np.random.default_rng(0), np.tile(np.arange(40_000), 2)
    mu = rng.uniform(0.2, 0.8, 40_000)[stimulus] + np.repeat([-0.2, 0.2], 40_000)
    change = Change(trials(stimulus, rng.random(80_000) < mu), np.arange(80_000))
    assert -change.shared().sum() == pytest.approx(2 * 0.2**2, rel=0.05)


def test_history_in_one_order_is_corrected_by_the_agreement_that_it_adds():
    rng, slope, answers = np.random.default_rng(0), 0.4, [0]
    mu = rng.choice([0.2, 0.8], 20_000)
    for threshold in rng.random(40_000) - np.tile(mu, 2):
        answers.append(int(threshold < slope * (answers[-1] - 0.5)))
    responses = trials(np.tile(np.arange(20_000), 2), np.array(answers[1:]))
    added = 2 * mu.var() * slope**2 / (1 - slope**2)  # as in an autoregressive process
    assert Change(responses, np.arange(40_000)).shared().sum() == pytest.approx(added, rel=0.1)


def test_the_correction_for_a_change_is_unbiased_where_there_is_none():
    rng, stimulus = np.random.default_rng(0), np.tile(np.arange(20), 2)
    changes = (Change(trials(stimulus, rng.random(40) < 0.5), np.arange(40)) for _ in range(200))
    # With each stimulus's own products left in, the mean would be −1/80.
    assert np.mean([change.shared().sum() for change in changes]) == pytest.approx(0, abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        "shift",
        "learning",
        "history",
        "wandering",
        "crowd",
        "crowd with raters",
        "tie-break in counts",
    ],
)
def test_level_and_coverage_in_designs_that_break_the_plain_assumptions(name):
    experiment, rng, runs = experiments(1000)[name], np.random.default_rng(0), []
    models = experiment.population.mu, experiment.population.imperfect
    truth = experiment.population.truth(models[1])["variance_share"]
    for _ in range(40):
        responses, shown, time, *_ = experiment.run(1000, 2, rng)
        given = [p[shown][responses.stimulus, responses.option] for p in models]
        usable = usable_trials(responses, time, np.random.default_rng(0))
        true, model = (Score(usable.oracle, own[usable.rows]) for own in given)
        low, high = model.variance_share_interval or (np.nan, np.nan)
        runs.append((true.gap_p > 0.05, low <= truth <= high, model.variance_share))
    accepted, covered, share = np.nanmean(np.array(runs, float), 0)
    assert min(accepted, covered) >= 0.85  # three standard errors under 95%
    assert abs(share - truth) < 0.04


@pytest.mark.slow
def test_history_over_many_passes_does_not_pass_for_bad_calibration():
    experiment, rng, rejected = experiments(20)["history"], np.random.default_rng(0), []
    for _ in range(100):
        responses, shown, time, *_ = experiment.run(20, 150, rng)
        given = experiment.population.mu[shown][responses.stimulus, responses.option]
        rejected.append(
            Score(usable_trials(responses, time, np.random.default_rng(0)).oracle, given).gap_p
            < 0.05
        )
    assert np.mean(rejected) <= 0.115  # three standard errors over 5%


@pytest.mark.slow
def test_a_criterion_that_changes_with_the_block_does_not_reject_the_true_model():
    """Two blocks of 25 stimuli get 40 passes each, and shifts of ±0.7 in log odds."""
    rng, time, z = np.random.default_rng(0), np.arange(2000), []
    stimulus = time % 25 + 25 * (time // 1000)
    for _ in range(150):
        odds = rng.normal(0, 1.2, 50)[stimulus]
        option = rng.random(2000) < expit(odds + np.where(time < 1000, 0.7, -0.7))
        mu = (expit(odds + 0.7) + expit(odds - 0.7)) / 2
        oracle = usable_trials(trials(stimulus, option), time, rng).oracle
        z.append(Score(oracle, np.where(option, mu, 1 - mu), None).pairs_z)
    assert np.mean(z) == pytest.approx(0, abs=0.3)


def test_history_among_few_trials_does_not_reject_the_true_model():
    experiment, rng, rejected = experiments(50)["history"], np.random.default_rng(0), []
    for _ in range(600):
        responses, shown, time, *_ = experiment.run(50, 2, rng)
        given = experiment.population.mu[shown][responses.stimulus, responses.option]
        oracle = usable_trials(responses, time, np.random.default_rng(0)).oracle
        rejected.append(Score(oracle, given).gap_p < 0.05)
    assert np.mean(rejected) <= 0.07


@pytest.mark.parametrize("options", [2, 5])
def test_a_file_sorted_by_response_has_no_time(options):
    rng, stimulus = np.random.default_rng(0), np.tile(np.arange(200), 3)
    option, session = rng.integers(options, size=600), np.arange(600) // 200
    assert file_time(trials(stimulus, option, options)) is not None
    for keys in [option], [-option], [option, stimulus], [option, session > 0]:
        order = np.lexsort(keys)
        assert file_time(trials(stimulus[order], option[order], options)) is None


def crossed(values):
    observers, stimuli = values.shape
    panel = Panel(np.arange(observers), [np.arange(stimuli)] * observers)
    means = [Mean.of(row, np.full(stimuli, 1 / stimuli)) for row in values]
    return panel.total(means, np.full(observers, 1 / observers))


def test_shared_stimuli_give_the_interval_of_crossed_random_effects():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 1)) / 5 + rng.normal(size=80) + rng.normal(size=(30, 80))
    rows, columns = values.mean(1), values.mean(0)
    residual = ((values - rows[:, None] - columns + values.mean()) ** 2).sum() / (29 * 79)
    error = np.sqrt((80 * rows.var(ddof=1) + 30 * columns.var(ddof=1) - residual) / values.size)
    low, high = crossed(values).interval()
    assert (high - low) / 2 == pytest.approx(stats.t.ppf(0.975, 100) * error, rel=0.03)


def test_a_ratio_over_observers_is_fiellers():
    rng, panel = np.random.default_rng(0), Panel(np.arange(12), None)
    bottom = rng.gamma(3, size=12)
    top = bottom * rng.normal(0.7, 0.5, 12)
    totals = [panel.total(list(values), np.ones(12)) for values in (top, bottom)]
    for end in ratio_interval(*totals):
        assert stats.ttest_1samp(top - end * bottom, 0).pvalue == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize("noise", [0.4, 1, 2.5])
def test_internal_noise_of_the_exact_counts_of_a_biased_detector(noise):
    rho, ones, signal = 1 / (1 + noise**2), [], []
    for number, criterion in enumerate([-1.1, 0.4]):
        both = stats.multivariate_normal.cdf([criterion] * 2, cov=[[1, rho], [rho, 1]])
        chances = [1 - 2 * ndtr(criterion) + both, 2 * (ndtr(criterion) - both), both]
        ones.append(np.repeat(range(3), np.round(20_000 * np.array(chances)).astype(int)))
        signal.append(np.full(len(ones[-1]), number))
    found = latent_correlation(counted(np.concatenate(ones), 2), np.concatenate(signal))
    assert internal_noise(found[0].value) == pytest.approx(noise, rel=0.005)


@pytest.mark.slow
@pytest.mark.parametrize("staircase", [False, True])
def test_the_interval_of_internal_noise_covers(staircase):
    rng, signal, held = np.random.default_rng(0), np.arange(300) % 2, []
    for _ in range(150):
        mu = ndtr((1.5 * signal - 1 + rng.normal(size=300)) / 0.8)
        passes = np.where(staircase & (abs(mu - 0.5) < 0.3), 8, 2)
        found = latent_correlation(counted(rng.binomial(passes, mu), passes), signal)
        low, high = internal_noise_interval(found[1])
        held.append(low < 0.8 < high)
    assert np.mean(held) >= 0.9  # three standard errors under 95%
