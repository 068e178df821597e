import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bernoulli, norm
from sklearn.metrics import log_loss

from fitlimits import InputError, ceiling, plan

KEY = {"stimulus": "id", "response": "answer"}


def pairs(c0, c1, c2, singles=0):
    answers = [0, 0] * c0 + [0, 1] * c1 + [1, 1] * c2
    ids = [*np.arange(len(answers)) // 2, *range(-2 * singles, 0)]
    return pd.DataFrame({"id": ids, "answer": answers + [0, 1] * singles})


def modelled(seed, stimuli=300):
    rng = np.random.default_rng(seed)
    mu = np.repeat(rng.beta(0.5, 0.5, stimuli), 2)
    ids = np.arange(2 * stimuli) // 2
    return pd.DataFrame({"id": ids, "answer": rng.binomial(1, mu), "true": mu})


def test_papers_design():
    (result,) = ceiling(pairs(150, 100, 150, singles=600), **KEY)
    assert result["stimuli_by_passes"] == {"1": 1200, "2": 400}
    found = [result[key] for key in ("trials", "consistency", "beta", "lower", "sharp_upper")]
    assert found == pytest.approx([2000, 0.75, 1550.15, 1386.3, 1666.0], rel=1e-3)
    assert result["per_trial"]["beta"] == pytest.approx(result["beta"] / 2000)
    assert result["warnings"] == []


def test_every_layout_gives_the_same_answer():
    trials = pairs(40, 30, 50)
    (expected,) = ceiling(trials, **KEY)
    counted = trials.groupby("id")["answer"].agg(["size", "sum"])
    two_keys = trials.assign(a=trials["id"] // 11, b=trials["id"] % 11).sort_values("answer")
    # Two rows a trial, in which the order matters and the second row's answer is ignored.
    rows = pd.concat(
        [two_keys.assign(part=two_keys["a"]), two_keys.assign(part=two_keys["b"], answer=7)]
    )
    rows = rows.sort_index(kind="stable").rename_axis("trial").reset_index()
    for (result,) in (
        ceiling(counted, passes="size", positives="sum"),
        ceiling(two_keys, stimulus="A,B", response="answer"),
        ceiling(rows, trial="trial", stimulus="part", response="answer"),
        ceiling(trials.assign(answer=trials["answer"].map({0: "Left", 1: "right"})), **KEY),
    ):
        of_order = {"notes": None, "checks": None}
        assert result | {"positive": "1"} | of_order == expected | of_order


def test_missing_responses_are_counted():
    extra = pd.DataFrame({"id": [0, 1, None], "answer": [None, "-1", "timeout"]})
    table = pd.concat([pairs(40, 30, 50).astype(str), extra])
    (result,) = ceiling(table, missing="-1,Timeout", **KEY)
    assert (result["trials"], result["missing"]) == (240, 3)
    with pytest.raises(InputError, match=r"third response label.*'timeout'"):
        ceiling(table.dropna(subset="answer").fillna("0"), **KEY)


def test_one_unusable_observer_spares_the_others():
    table = pd.concat([pairs(0, 0, 0, 9).assign(who="01"), pairs(40, 30, 50).assign(who="1")])
    results = ceiling(table, by="who", **KEY)
    bad, good = json.loads(results.to_json())
    assert (bad["group"], bad["beta"], good["consistency"]) == ({"who": "01"}, None, 0.75)
    assert "no repeats" in bad["warnings"][0]
    assert results.to_frame()["beta_interval.low"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("table", "warning"),
    [
        (pairs(50, 0, 50), "Consistency is 1"),
        (pairs(0, 0, 50), "Consistency is 1"),
        (pairs(10, 60, 10), "at or below one half"),
        (pairs(8, 7, 5), "leans on the prior's range"),
        (pairs(50, 30, 50).eval("id = id % 2"), "looks like a category"),
        (pairs(300, 120, 300).eval("id = id % 24"), "looks like a category"),
    ],
)
def test_edge_cases_are_defined_and_flagged(table, warning):
    results = ceiling(table, **KEY)
    (result,) = json.loads(results.to_json())
    assert warning in " ".join([*result["warnings"], *result["notes"].values()])
    noise = [result.pop("internal_noise"), result.pop("internal_noise_interval")]
    assert "null" not in json.dumps(noise) or "internal_noise" in result["notes"]
    assert "null" not in json.dumps(result)


def test_model_scores():
    table = modelled(0)
    table = table.assign(sure=table["true"].round(), wild=table["true"] * 2, flip=1 - table["true"])
    (result,) = ceiling(table, predictions="true,sure,wild,flip", **KEY)
    models, warnings = result["models"], " ".join(result["warnings"])
    deviance, chance = 1200 * log_loss(table["answer"], table["true"]), 1200 * np.log(2)
    assert models["true"]["deviance"] == pytest.approx(deviance)
    assert models["true"]["share"] == pytest.approx(
        (chance - deviance) / (chance - result["estimate"])
    )
    assert models["chance"]["share_interval"] == [0, 0]
    assert models["sure"]["deviance"] is models["wild"]["deviance"] is None
    for phrase in "exactly 0 or 1", "outside 0 to 1", "'flip' is worse than chance":
        assert phrase in warnings
    (flipped,) = ceiling(table, predictions="flip", positive=0, **KEY)
    assert flipped["models"]["flip"]["deviance"] == pytest.approx(deviance)


@pytest.mark.parametrize(
    ("passes", "positives", "cause"),
    [(2, 3, "more than"), (2.5, 1, "whole number"), (2001, 5, "limit"), (1, 1, "no repeats")],
)
def test_impossible_counts(passes, positives, cause):
    with pytest.raises(InputError, match=cause):
        ceiling(pd.DataFrame({"n": [passes], "k": [positives]}), passes="n", positives="k")


def test_a_row_of_totals_is_refused():
    table = pd.DataFrame({"n": [4, 4, 4, 12], "k": [1, 3, 4, 8]})
    with pytest.raises(InputError, match=r"sum of the others.*--where"):
        ceiling(table, passes="n", positives="k")


@pytest.mark.slow
def test_plan_foretells_the_width():
    design = next(d for d in plan(trials=60, consistency=0.75) if d["repeated_stimuli"] == 30)
    table = pd.concat([modelled(seed, stimuli=30).assign(run=seed) for seed in range(30)])
    widths = [np.diff(result["bounds_interval"]) for result in ceiling(table, by="run", **KEY)]
    assert design["width"] == pytest.approx(np.mean(widths), rel=0.1)


def test_a_named_index_and_a_numeric_missing_code():
    table = pd.DataFrame({"stimulus": [1, 1, 2, 2, 3], "answer": [1, 1, 0, 1, -1]})
    options = {"stimulus": "stimulus", "response": "answer", "missing": -1}
    (result,) = ceiling(table.rename_axis("stimulus"), **options)
    assert (result["consistency"], result["missing"]) == (0.5, 1)


@pytest.mark.parametrize("seed", range(3))
def test_total_is_right_when_hard_stimuli_get_more_passes(seed):
    rng = np.random.default_rng(seed)
    mu = norm.cdf(rng.normal(0, 1.5, 600))
    passes = np.where(abs(mu - 0.5) < 0.3, 20, 4)
    table = pd.DataFrame({"n": passes, "k": rng.binomial(passes, mu)})
    (result,) = ceiling(table, passes="n", positives="k")
    truth = 2 * passes @ bernoulli.entropy(mu)  # one law for all stimuli misses it by 10%
    assert result["beta"] == pytest.approx(truth, rel=0.03)
    for low, high in result["bounds_interval"], (result["lower"], result["upper"]):
        assert low < truth < high


def test_passes_lost_at_random_leave_the_estimate_right():
    rng = np.random.default_rng(0)
    passes, mu = rng.binomial(4, 0.8, 2000), rng.beta(0.5, 0.5, 2000)
    table = pd.DataFrame({"n": passes, "k": rng.binomial(passes, mu)})
    (result,) = ceiling(table, passes="n", positives="k")
    assert result["estimate"] == pytest.approx(2 * passes @ bernoulli.entropy(mu), rel=0.05)


@pytest.mark.parametrize(
    ("change", "cause"),
    [("answer = answer + 1", "third response label"), ("id = id.where(id != 3)", "Row 6 of")],
)
def test_one_observers_bad_cells_spare_the_others(change, cause):
    good = pairs(40, 30, 50)
    table = pd.concat([pairs(9, 8, 7).eval(change).assign(who="a"), good.assign(who="b")])
    first, second = ceiling(table, by="who", **KEY)
    assert first["status"] == "unusable"
    assert cause in first["warnings"][0]
    assert second["per_trial"] == ceiling(good, **KEY)[0]["per_trial"]


def test_passes_may_be_one_number_unless_a_column_has_that_name():
    table = pd.DataFrame({"yes": [3, 9, 20, 31, 38] * 4, "n": 40, "45": 50})
    assert ceiling(table, passes=40, positives="yes") == ceiling(table, passes="n", positives="yes")
    assert ceiling(table, passes=45, positives="yes")[0]["trials"] == 20 * 50
