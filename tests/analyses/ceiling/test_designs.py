"""`ceiling` on stopping rules, changes in time, raters and few levels."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, logit, ndtr

from fitlimits import InputError, ceiling

from .tables import KEY, said, sessions, wide


def test_a_tie_breaking_label_is_left_out_in_every_layout():
    table, _ = sessions(400, (1, 1, 1))
    two = table.query("session < 2")
    table = table[
        (table["session"] < 2) | (table["id"].map(two.groupby("id")["answer"].sum()) == 1)
    ]
    (expected,) = ceiling(two, **KEY)
    counts = pd.crosstab(table["id"], table["answer"]).add_prefix("n")
    for (result,) in (
        ceiling(table, **KEY),
        ceiling(counts, counts="n0,n1"),
        ceiling(wide(table), pass_columns="r0,r1,r2"),
    ):
        assert result["estimate"] == pytest.approx(expected["estimate"], rel=0.005)
        assert (result["trials"], result["unused"]) == (800, len(table) - 800)
        assert f"first 2 passes of each stimulus are used: 800 of {len(table)}" in said(result)


def test_learning_is_corrected_in_the_order_of_the_file_or_of_labels():
    table, bias = sessions(3000, (0.5, 2))
    (result,) = ceiling(table, predictions="model", **KEY)
    share = result["models"]["model"]["variance_share"]
    (uncorrected,) = ceiling(table.sort_values("answer"), predictions="model", **KEY)
    assert uncorrected["models"]["model"]["variance_share"] - share == pytest.approx(bias, rel=0.25)
    assert result["checks"]["corrected"]
    labelled = table.assign(name=[f"trl{n}" for n in table.index]).sort_values("answer")
    restarting = table.assign(name=table.index % 3000)
    for own in labelled, restarting:
        (ordered,) = ceiling(own, predictions="model", order="name", **KEY)
        assert ordered["models"]["model"]["variance_share"] == pytest.approx(share)


def test_a_file_sorted_by_response_fakes_no_change():
    table, _ = sessions()
    (result,) = ceiling(table.sort_values("answer"), predictions="model", **KEY)
    (expected,) = ceiling(table, predictions="model", **KEY)
    assert result["estimate"] == pytest.approx(expected["estimate"], rel=0.005)
    assert "checks" not in result and "--order" in result["notes"]["checks"]


@pytest.mark.parametrize("seed", range(6))
def test_no_model_changes_the_ceiling_or_another_model(seed):
    rng, (table, _) = (
        np.random.default_rng(seed),
        sessions(100, [(1, 1), (0.5, 2, 2)][seed % 2], seed),
    )
    if seed % 3 == 1:  # only the hard stimuli are repeated, which a model can see
        table = table[(table["session"] == 0) | (abs(table["true"] - 0.5) < 0.3)]
    if seed % 3 == 2:
        table = table.sort_values(["session", "id"])
    table = table.assign(noise=rng.uniform(0.1, 0.9, len(table)))
    alone, one, three = (
        ceiling(table, predictions=names, **KEY)[0] for names in (None, "model", "noise,model,true")
    )
    for key in "trials", "per_trial", "internal_noise", "internal_noise_interval", "checks":
        assert alone[key] == one[key] == three[key]
    assert one["models"] == {name: three["models"][name] for name in one["models"]}


@pytest.mark.parametrize("keys", [["true", "session"], ["session", "true"]])
def test_a_list_of_sorted_stimuli_fakes_no_drift(keys):
    table, _ = sessions()
    expected, result = (ceiling(own, **KEY)[0] for own in (table, table.sort_values(keys)))
    assert result["estimate"] == pytest.approx(expected["estimate"], rel=0.01)


def test_passes_back_to_back_are_taken_for_sorted_and_said_to_be_unless_their_order_is_given():
    rng, ids = np.random.default_rng(0), np.arange(1500).repeat(2)
    odds, criterion = rng.normal(0, 1.5, 1500)[ids], 1.4 * np.sin(np.arange(3000) / 15)
    true = expit(odds[:, None] + criterion[::30]).mean(1)
    table = pd.DataFrame({"id": ids, "answer": rng.binomial(1, expit(odds + criterion))})
    table = table.assign(true=true, time=table.index)
    (listed,), (timed,) = (
        ceiling(table, predictions="true", order=order, **KEY) for order in (None, "time")
    )
    assert "back to back" in listed["notes"]["checks"] and "checks" not in timed["notes"]
    assert listed["models"]["true"]["gap_p"] < 0.05 < timed["models"]["true"]["gap_p"]


def test_three_unlike_raters_do_not_make_the_true_model_beat_the_oracle():
    rng, (ids, who) = np.random.default_rng(0), np.divmod(np.arange(9000), 3)
    odds, gains = rng.normal(0, 2, 3000)[ids, None], np.array([0.2, 1, 5])
    table = pd.DataFrame({"id": ids, "who": who, "true": expit(odds * gains).mean(1)})
    table["answer"] = rng.binomial(1, expit(odds[:, 0] * gains[who]))
    (result,) = ceiling(table, rater="who", predictions="true", **KEY)
    assert not result["models"]["true"]["beats_oracle"]


def test_two_answers_by_one_rater_are_no_pair():
    table, _ = sessions(200, (1, 1, 1))
    (expected,) = ceiling(table, rater="session", predictions="true", **KEY)
    twice = pd.concat([table, table])
    (result,) = ceiling(twice, rater="session", predictions="true", **KEY)
    assert (result["trials"], result["unused"]) == (600, 600) and "no pair" in said(result)
    assert result["per_trial"] == expected["per_trial"]
    with pytest.raises(InputError, match="two or more people"):
        ceiling(table.assign(who="me"), rater="who", **KEY)
    with pytest.raises(InputError, match="one row a trial"):
        ceiling(wide(table).assign(who="me"), pass_columns="r0,r1", rater="who")


def test_a_comparison_with_raters_speaks_of_new_raters():
    rng, (ids, who) = np.random.default_rng(0), np.divmod(np.arange(30 * 300), 30)
    answers = rng.binomial(1, rng.uniform(0.1, 0.9, 30)[who])
    table = pd.DataFrame({"id": ids, "who": who, "answer": answers, "a": 0.4, "b": 0.6})
    (result,) = ceiling(table, rater="who", predictions="a,b", **KEY)
    by_rater = np.bincount(who, 2 * np.log(1.5) * (2 * answers - 1))
    expected = 30 * np.diff(stats.ttest_1samp(by_rater, 0).confidence_interval())
    assert np.diff(result["comparisons"][0]["interval"]) == pytest.approx(expected, rel=0.15)


@pytest.mark.parametrize("rater", [None, "who"])
def test_an_overconfident_model_of_a_crowd_is_caught(rater):
    table, _ = sessions(300)
    table = table.assign(who=table.index // 15, bold=expit(2.5 * logit(table["true"])))
    models = ceiling(table, rater=rater, predictions="true,bold", **KEY)[0]["models"]
    assert models["bold"]["gap_p"] < 0.001 and models["true"]["gap_p"] > 0.05


def test_folds_that_part_the_passes_do_not_flatter_a_model():
    table, _ = sessions(3000)
    other = table.groupby("id")["answer"].transform("sum") - table["answer"]
    table["leaky"] = 0.8 * table["model"] + 0.2 * other
    truth = 1 - ((table["true"] - table["leaky"]) ** 2).mean() / table["true"].var()
    score = ceiling(table, predictions="leaky", **KEY)[0]["models"]["leaky"]
    low, high = score["variance_share_interval"]
    assert low < truth < high < 1
    assert score["gap_p"] < 0.05 and not score["beats_oracle"]


def test_the_estimate_stays_inside_the_bounds_where_the_beta_estimate_does_not():
    mu = np.tile([0.02, 0.5, 0.98, 0.98], 10)
    table = pd.DataFrame({"n": 200, "k": np.random.default_rng(0).binomial(200, mu)})
    found = ceiling(table, passes="n", positives="k")[0]["per_trial"]
    assert found["sharp_lower"] <= found["estimate"] <= found["sharp_upper"] < found["beta"]
    assert found["estimate"] == pytest.approx(2 * stats.bernoulli.entropy(mu).mean(), abs=0.03)


def test_a_staircase_keeps_its_trials():
    rng, level, rows = np.random.default_rng(0), np.full(20, 8), []
    for _ in range(200):
        answer = rng.random(20) < ndtr(level / 4)
        rows.append(pd.DataFrame({"who": range(20), "id": level, "answer": answer}))
        level = level + 1 - 2 * answer
    results = ceiling(pd.concat(rows), by="who", fixed_stimuli=True, **KEY)
    assert [result["trials"] for result in results] == [200] * 20


def test_time_outs_on_hard_stimuli_cost_no_further_trials_and_fake_no_gap():
    rng, ids = np.random.default_rng(0), np.tile(np.arange(4000), 2)
    mu = np.where(ids % 2, 0.6, 0.98)
    answer = np.where((ids % 2) & (rng.random(8000) < 0.5), np.nan, rng.binomial(1, mu))
    (result,) = ceiling(
        pd.DataFrame({"id": ids, "answer": answer, "true": mu}), predictions="true", **KEY
    )
    assert result["trials"] == np.isfinite(answer).sum()
    true = result["models"]["true"]
    assert (
        true["gap_interval"][0] == 0 and true["share_interval"][0] < 1 < true["share_interval"][1]
    )
    assert "with one response unlike the others" in said(result)


@pytest.mark.parametrize("pooled", [False, True])
def test_the_ceiling_and_a_variance_share_speak_of_all_answered_trials(pooled):
    rng, ids = np.random.default_rng(0), np.tile(np.arange(20_000), 2)
    mu, model = np.array([[0.01, 0.01], [0.99, 0.99], [0.2, 0.5], [0.8, 0.5]])[ids % 4].T
    answered = (model != 0.5) | (rng.random(len(ids)) < 0.4)
    table = pd.DataFrame({"id": ids, "who": ids // 2000, "model": model})
    table["answer"] = np.where(answered, rng.binomial(1, mu), np.nan)
    summary = {"by": "who", "summary": True} if pooled else {}
    (result,) = ceiling(table, predictions="model", **KEY, **summary)
    mu, model = mu[answered], model[answered]
    low, high = result["per_trial"]["bounds_interval"]
    assert low < -2 * np.mean(mu * np.log(mu) + (1 - mu) * np.log1p(-mu)) < high
    share = 1 - np.mean((mu - model) ** 2) / mu.var()  # 0.87, and 0.94 among the pairs
    low, high = result["models"]["model"]["variance_share_interval"]
    assert low < share < high < share + 0.06


@pytest.mark.parametrize("pooled", [False, True])
def test_a_gap_speaks_of_all_answered_trials(pooled):
    rng, ids = np.random.default_rng(0), np.tile(np.arange(20_000), 2)
    mu = np.array([0.01, 0.99, 0.5, 0.5])[ids % 4]
    answered = (mu != 0.5) | (rng.random(len(ids)) < 0.4)
    table = pd.DataFrame({"id": ids, "who": ids // 2000, "guess": 0.5})
    table["answer"] = np.where(answered, rng.binomial(1, mu), np.nan)
    summary = {"by": "who", "summary": True} if pooled else {}
    (result,) = ceiling(table, predictions="guess", **KEY, **summary)
    mu = mu[answered]
    gap = 2 * np.sum(mu * np.log(2 * mu) + (1 - mu) * np.log(2 - 2 * mu))
    low, high = result["models"]["guess"]["gap_interval"]
    assert 0.8 * gap < low < gap < high  # among the pairs it is a fifth larger


def test_a_missed_trial_that_had_no_fellow_pass_widens_nothing():
    rng, ids = np.random.default_rng(0), np.r_[0:600, 0:200]
    table = pd.DataFrame({"id": ids, "answer": rng.binomial(1, rng.beta(1, 1, 600)[ids])})
    blank = table.assign(answer=table["answer"].mask(ids >= 500))
    assert ceiling(blank, **KEY)[0]["per_trial"] == ceiling(blank.dropna(), **KEY)[0]["per_trial"]


def test_predictions_that_hardly_vary_get_a_steady_variance_share():
    rng, rows = np.random.default_rng(0), []
    for who in range(10):
        v, ids = rng.normal(size=1000), rng.permutation(np.arange(2000) % 1000)
        mu = ndtr(1 + v)[ids]
        columns = {"answer": rng.binomial(1, mu), "half": 0.5, "weak": ndtr(0.03 * v)[ids]}
        rows.append(pd.DataFrame({"who": who, "id": ids, "mu": mu} | columns))
    results = ceiling(pd.concat(rows), by="who", predictions="half,weak", **KEY)
    for name in "half", "weak":
        truths = [1 - np.mean((own["mu"] - own[name]) ** 2) / own["mu"].var() for own in rows]
        shares = [result["models"][name]["variance_share"] for result in results]
        assert np.std(np.subtract(shares, truths)) < 0.25  # sampling alone gives about 0.15


def test_levels_whose_repeats_all_got_one_answer_have_nothing_to_explain():
    table = pd.DataFrame({"n": [2, 2, 1], "k": [2, 2, 0], "p": [0.9, 0.95, 0.4]})
    (result,) = ceiling(table, passes="n", positives="k", predictions="p", fixed_stimuli=True)
    assert result["models"]["p"]["variance_share_interval"] is None


def test_a_share_on_a_few_levels_has_the_width_of_its_real_spread():
    x, rng = np.linspace(-2.5, 2.5, 6), np.random.default_rng(0)
    mu, model = (0.5 + ndtr(v) / 2 for v in (x, x / 4))
    table = pd.DataFrame({"who": np.arange(360) // 6, "n": 40, "model": np.tile(model, 60)})
    table["k"] = rng.binomial(40, np.tile(mu, 60))
    options = {"passes": "n", "positives": "k", "predictions": "model", "fixed_stimuli": True}
    scores = [result["models"]["model"] for result in ceiling(table, by="who", **options)]
    low, high = np.transpose([score["variance_share_interval"] for score in scores])
    truth = 1 - np.mean((mu - model) ** 2) / mu.var()
    assert np.mean((low < truth) & (truth < high)) > 0.86  # three standard errors under 95%
    assert np.median(high - low) < 1.5 * 3.92 * np.std([s["variance_share"] for s in scores])


def test_a_comparison_with_few_raters_has_their_few_degrees_of_freedom():
    rng, (ids, who) = np.random.default_rng(0), np.divmod(np.arange(3 * 2000), 3)
    answers = rng.binomial(1, np.array([0.3, 0.5, 0.8])[who])
    table = pd.DataFrame({"id": ids, "who": who, "answer": answers, "a": 0.4, "b": 0.6})
    (result,) = ceiling(table, rater="who", predictions="a,b", **KEY)
    by_rater = np.bincount(who, 2 * np.log(1.5) * (2 * answers - 1))
    expected = 3 * np.diff(stats.ttest_1samp(by_rater, 0).confidence_interval())
    assert np.diff(result["comparisons"][0]["interval"]) == pytest.approx(expected, rel=0.1)


def test_a_slight_lasting_shift_is_forgiven_by_the_test_and_by_the_share_alike():
    table, _ = sessions(40_000)
    table = table.assign(
        off=expit(logit(table["true"]) + 0.25), far=expit(logit(table["true"]) + 1)
    )
    models = ceiling(table, predictions="off,far", **KEY)[0]["models"]
    assert models["off"]["gap_p"] > 0.01 and models["far"]["gap_p"] < 1e-6
    share, (low, high) = (models["off"][f"variance_share{end}"] for end in ("", "_interval"))
    assert high - share > 1.5 * (share - low)
