"""`ceiling` on the layouts and designs that people bring."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import entr, expit, logit, ndtr, softmax
from typer.testing import CliRunner

from fitlimits import InputError, ceiling
from fitlimits.cli.app import app

KEY = {"stimulus": "id", "response": "answer"}


def said(result):
    return " ".join(result["warnings"])


def printed(tmp_path, table, options):
    table.to_csv(tmp_path / "trials.csv", index=False)
    result = CliRunner().invoke(app, ["ceiling", str(tmp_path / "trials.csv"), *options.split()])
    assert result.exit_code == 0, result.output
    assert max(map(len, result.stdout.splitlines())) <= 100
    return " ".join(result.stdout.split())


def sessions(stimuli=1000, gains=(1, 1), seed=0):
    """Return a pass for each gain, and what a change between two adds to the model's share."""
    rng = np.random.default_rng(seed)
    seen, hidden = rng.normal(0, [[2], [1]], (2, stimuli))
    mu, model = expit(np.outer(gains, seen + hidden)), expit(0.8 * seen)
    ids = np.concatenate([rng.permutation(stimuli) for _ in gains])
    session = np.arange(len(ids)) // stimuli
    columns = {"id": ids, "session": session, "answer": rng.binomial(1, mu[session, ids])}
    table = pd.DataFrame(columns | {"model": model[ids], "true": mu.mean(0)[ids]})
    distance, variance, change = (
        np.mean((mu.mean(0) - model) ** 2),
        mu.mean(0).var(),
        mu.var(0).mean(),
    )
    return table, distance / variance - (distance - change) / (variance - change)


def wide(table):
    return table.pivot(index=["id", "model"], columns="session", values="answer").add_prefix("r")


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


def panel(observers=8, stimuli=60):
    """Return counts of observers who share stimuli, with two models that each know one feature."""
    rng = np.random.default_rng(0)
    a, b = np.tile(rng.normal(0, 1.5, (2, stimuli)), observers)
    who, ids = np.divmod(np.arange(len(a)), stimuli)
    columns = {"who": who, "id": ids, "n": 4, "k": rng.binomial(4, expit(a + b))}
    return pd.DataFrame(columns | {"a": expit(0.7 * a), "b": expit(0.7 * b)})


@pytest.mark.slow
def test_a_summary_allows_for_shared_stimuli_however_they_are_known():
    table = panel()
    options = {"by": "who", "passes": "n", "positives": "k", "predictions": "a,b", "summary": True}

    def width(table, **more):
        return np.diff(ceiling(table, **options, **more)[0]["comparisons"][0]["interval"])[0]

    losses = [-2 * stats.binom.logpmf(table["k"], 4, table[name]) for name in "ab"]
    differences = (losses[0] - losses[1]).reshape(8, 60)
    over_observers, over_stimuli = (
        len(sums) * np.diff(stats.ttest_1samp(sums, 0).confidence_interval())[0]
        for sums in (differences.sum(1), differences.sum(0))
    )
    named = width(table, stimulus="id")
    assert named == pytest.approx(over_stimuli, rel=0.1) and named > 1.5 * over_observers
    assert named < width(table.sample(frac=1, random_state=0)) < 2 * named
    assert width(table, fixed_stimuli=True) == pytest.approx(over_observers)


@pytest.mark.slow
def test_one_observer_in_several_conditions_is_one_unit():
    table = panel(6).eval("condition = who % 2").eval("who = who // 2")
    options = {"passes": "n", "positives": "k", "predictions": "a,b", "fixed_stimuli": True}
    results = ceiling(table, by="who,condition", **options)
    for unit, cause in (None, "--unit who"), ("id", "one of the --by columns"):
        with pytest.raises(InputError, match=cause):
            results.summary(unit)
    (summary,) = results.summary("who")
    sums = np.reshape([result["comparisons"][0]["difference"] for result in results], (3, 2)).sum(1)
    assert summary["comparisons"][0]["p"] == pytest.approx(stats.ttest_1samp(sums, 0).pvalue)
    assert (summary["groups"], summary["observers"]) == (6, 3)


def crowd(items=500, passes=5):
    """Return labels of five classes, of which one is never given, and a classifier's output."""
    rng, names = np.random.default_rng(0), np.array(["cat", "dog", "fox", "owl", "yak"])
    seen, hidden = rng.normal(0, [[[2]], [[0.9]]], (2, items, 5)) - [0, 0, 0, 0, 20]
    mu, output = softmax(seen + hidden, 1), softmax(0.9 * seen, 1)
    ids = np.arange(items).repeat(passes)
    table = pd.DataFrame(output[ids], columns=[f"net_{name}" for name in names])
    answers = rng.multinomial(1, mu[ids]).argmax(1)
    table = table.assign(id=ids, answer=names[answers], given=output[ids, answers])
    return table, mu, output


def test_softmax_gives_a_variance_share_in_every_layout(tmp_path):
    table, mu, output = crowd()
    (result,) = ceiling(table, softmax="net_", predictions="given", **KEY)
    whole, single = result["models"]["net_"], result["models"]["given"]
    low, high = whole["variance_share_interval"]
    assert low < 1 - ((mu - output) ** 2).sum(1).mean() / mu.var(0).sum() < high < low + 0.15
    assert result["options"] == 5 and whole["deviance"] == pytest.approx(single["deviance"])
    assert single["variance_share"] is None and "--softmax" in single["note"]
    outputs = table.groupby("id").first().filter(like="net_")
    counts = pd.crosstab(table["id"], table["answer"]).assign(yak=0)
    raters = pd.DataFrame(table["answer"].to_numpy().reshape(-1, 5)).add_prefix("r")
    for (other,) in (
        ceiling(outputs.join(counts), counts=list(counts)[::-1], softmax="net_"),
        ceiling(outputs.join(raters), pass_columns=list(raters), softmax="net_"),
    ):
        assert other["models"]["net_"]["variance_share"] == pytest.approx(
            whole["variance_share"], 1e-3
        )
    shown = printed(tmp_path, table, "--stimulus id --response answer --softmax net_")
    assert f"net_ explains {whole['variance_share']:.0%}" in shown


def test_softmax_of_two_options_is_a_prediction():
    table, _ = sessions(200)
    table = table.assign(p1=table["model"], p0=1 - table["model"])
    models = ceiling(table, softmax="p", predictions="model", **KEY)[0]["models"]
    for key in "deviance", "variance_share", "gap_p":
        assert models["p"][key] == pytest.approx(models["model"][key])


def test_softmax_that_does_not_fit():
    table, _, _ = crowd(30)
    with pytest.raises(InputError, match="It has none"):
        ceiling(table, softmax="cnn_", **KEY)
    with pytest.raises(InputError, match="'dog': the --softmax columns are for"):
        ceiling(table.drop(columns="net_dog"), softmax="net_", **KEY)
    (result,) = ceiling(table.assign(net_cat=0.9), softmax="net_", **KEY)
    assert "do not add up to 1" in result["models"]["net_"]["note"]


def test_one_column_a_pass():
    table, _ = sessions(100, (1, 1, 1))
    table = table.drop(index=range(0, 300, 7)).replace({"answer": {0: "No", 1: "Yes"}})
    (expected,) = ceiling(
        table.sort_values(["id", "session"]), order="session", predictions="model", **KEY
    )
    columns = wide(table).reset_index()
    (result,) = ceiling(columns, pass_columns="r0,r1,r2", predictions="model")
    for key in "trials", "missing", "positive", "consistency", "estimate":
        assert result[key] == pytest.approx(expected[key])
    assert result["models"]["model"]["gap_p"] == pytest.approx(expected["models"]["model"]["gap_p"])
    with pytest.raises(InputError, match="--pass-columns"):
        ceiling(columns, stimulus="id", response="r0")
    with pytest.raises(InputError, match=r"Row 0 of column 'r1' is 'maybe'.*--missing"):
        ceiling(columns.assign(r1=["maybe", *columns["r1"][1:]]), pass_columns="r0,r1,r2")


@pytest.mark.parametrize("options", [2, 4])
def test_items_with_their_own_options(options):
    rng, ids = np.random.default_rng(0), np.arange(800).repeat(4)
    mu = rng.dirichlet([0.5] * options, 800)
    answers = rng.multinomial(1, mu[ids]).argmax(1)
    labels = [f"q{item}_{answer}" for item, answer in zip(ids, answers, strict=True)]
    table = pd.DataFrame({"id": ids, "answer": labels, "true": mu[ids, answers]})
    with pytest.raises(InputError, match="--options, or that of one stimulus"):
        ceiling(table, **KEY)
    (result,) = ceiling(table.sort_values("answer"), options=options, predictions="true", **KEY)
    (shared,) = ceiling(table.assign(answer=answers), options=options, **KEY)
    assert result["consistency"] == pytest.approx(shared["consistency"])
    low, high = result["per_trial"]["bounds_interval"]
    assert low < 2 * entr(mu).sum(1).mean() < high
    models = result["models"]
    assert models["true"]["deviance"] == pytest.approx(-2 * np.log(table["true"]).sum())
    assert models["constant_rate"]["deviance"] == pytest.approx(models["chance"]["deviance"], 0.01)
    assert "checks" not in result and result["internal_noise"] is None


def test_a_stray_label_is_not_taken_for_own_options():
    table, _ = sessions(100)
    table["answer"] = table["answer"].astype(str).mask(table.index % 4 == 0, "timeout")
    with pytest.raises(InputError, match="third response label"):
        ceiling(table, options=2, **KEY)


def detectors(observers, stimuli, noise):
    rng, ids = np.random.default_rng(0), np.arange(2 * stimuli * observers) // 2
    mu = ndtr((2.0 * (ids % 2) - 1.3 + rng.normal(size=stimuli * observers)[ids]) / noise)
    columns = {"who": ids // stimuli, "id": ids, "present": ids % 2}
    return pd.DataFrame(columns | {"answer": rng.binomial(1, mu)})


def test_internal_noise_with_and_without_the_signal():
    table = detectors(4, 1000, 1.2)
    (summary,) = ceiling(table, by="who", signal="present", summary=True, **KEY)
    low, high = summary["internal_noise_interval"]
    assert low < 1.2 < high and summary["internal_noise"] == pytest.approx(1.2, rel=0.1)
    assert ceiling(table, **KEY)[0]["internal_noise_interval"][1] < 1
    with pytest.raises(InputError, match="differs between the passes"):
        ceiling(table.assign(present=table.index % 2), signal="present", **KEY)


def test_an_unbounded_internal_noise_is_null_with_its_reason(tmp_path):
    table = detectors(1, 100, 1000)
    (result,) = ceiling(table, **KEY)
    assert result["internal_noise_interval"][1] is None
    assert result["notes"]["internal_noise"] in printed(
        tmp_path, table, "--stimulus id --response answer"
    )


def test_a_missing_share_has_its_reason_and_long_names_fit(tmp_path):
    rng, level = np.random.default_rng(0), np.tile(np.linspace(-3, 3, 4), 100)
    table = pd.DataFrame({"id": level, "answer": rng.binomial(1, expit(level)), "who": "x" * 70})
    options = "--by who --stimulus id --response answer --predictions shallow"
    shown = printed(tmp_path, table.assign(shallow=expit(level / 2)), options)
    assert "No shares: " in shown and "add --fixed-stimuli" in shown
    assert "beta" not in shown


@pytest.mark.slow
def test_the_summary_plot_says_which_observers_it_lacks():
    table = panel(4)
    table.loc[table["who"] == 0, "k"] = 2
    results = ceiling(table, by="who", passes="n", positives="k", predictions="a", summary=True)
    (label,) = results.plot().axes[0].get_yticklabels()
    assert "only 3 of 4 groups" in label.get_text()


def test_internal_noise_is_not_inflated_by_many_small_classes_of_signal():
    """Each class's rate is then a noisy estimate, which would read as too little disagreement."""
    rng, stimuli = np.random.default_rng(0), 24_000
    answers = rng.normal(size=stimuli) + rng.normal(size=(2, stimuli)) > 0  # equal noises
    table = pd.DataFrame({"n": 2, "k": answers.sum(0), "level": np.arange(stimuli) // 8})
    (result,) = ceiling(table, passes="n", positives="k", signal="level")
    assert result["internal_noise"] == pytest.approx(1, abs=0.06)  # about three standard errors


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


@pytest.mark.parametrize("form", ["{:.3f}", "{:.3g}"])
def test_rounded_predictions_compare_as_exact_ones_do(form):
    table, _ = sessions(400)
    table["bold"] = expit(1.6 * np.log(table["model"] / (1 - table["model"])))
    saved = table.assign(bold=table["bold"].map(form.format))
    assert (saved["bold"].astype(float) == 1).any()
    exact, rounded = (
        ceiling(own, predictions="true,bold", **KEY)[0]["comparisons"][0] for own in (table, saved)
    )
    assert rounded["interval"] == pytest.approx(exact["interval"], rel=0.05)


def test_a_rounded_zero_that_was_wrong_counts_as_half_a_last_decimal():
    table, _, _ = crowd(30)
    table = table.round(6)
    table.loc[0, "answer"] = "yak"
    (result,) = ceiling(table, softmax="net_", **KEY)
    expected = -2 * np.log([5e-7, *table["given"][1:]]).sum()
    assert result["models"]["net_"]["deviance"] == pytest.approx(expected, rel=1e-5)
    assert "1 predictions of 'net_' were rounded" in said(result)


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
