"""What `ceiling` says of models: verdicts, comparisons, summaries and checks."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import entr, expit, softmax
from typer.testing import CliRunner

from fitlimits import InputError, ceiling, plan
from fitlimits.cli.app import app
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.models import Score
from fitlimits.scoring.responses import Responses

KEY = {"stimulus": "id", "response": "answer"}


def observer(seed, stimuli=400, passes=4, shift=0.0, sticky=0.0):
    """Simulate trials with two models, of which `partial` misses part of the stimulus."""
    rng = np.random.default_rng(seed)
    seen, hidden = rng.normal(0, [[2], [0.8]], (2, stimuli))
    ids = np.concatenate([rng.permutation(stimuli) for _ in range(passes)])
    odds = (seen + hidden)[ids] + np.linspace(-shift, shift, len(ids))
    answers, chances = [0], []
    for value, luck in zip(odds, rng.random(len(ids)), strict=True):
        chances.append(expit(value + sticky * (2 * answers[-1] - 1)))
        answers.append(int(luck < chances[-1]))
    columns = {"id": ids, "answer": answers[1:], "true": chances, "partial": expit(0.9 * seen)[ids]}
    return pd.DataFrame(columns).assign(time=np.arange(len(ids)), who=seed)


def choices(seed, stimuli=300, passes=5, options=4):
    rng = np.random.default_rng(seed)
    mu = softmax(rng.normal(0, 2, (stimuli, options)), 1)
    ids = np.arange(stimuli).repeat(passes)
    answers = rng.multinomial(1, mu[ids]).argmax(1)
    table = pd.DataFrame({"id": ids, "answer": answers, "true": mu[ids, answers]})
    return table.assign(blurred=(table["true"] + 1 / options) / 2, who=seed), mu


def losses(table, model):
    return -2 * stats.bernoulli.logpmf(table["answer"], table[model])


def said(result):
    return " ".join(result["warnings"])


def printed(tmp_path, table, options):
    table.to_csv(tmp_path / "trials.csv", index=False)
    words = f"--stimulus id --response answer {options}".split()
    result = CliRunner().invoke(app, ["ceiling", str(tmp_path / "trials.csv"), *words])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_verdicts_and_comparison():
    table = observer(0)
    (result,) = ceiling(table, predictions="true,partial", **KEY)
    true, partial = result["models"]["true"], result["models"]["partial"]
    assert partial["gap_p"] < 0.05 < true["gap_p"]
    assert partial["variance_share_interval"][1] < 1 < true["variance_share_interval"][1]
    assert true["gap_interval"][0] == 0 < partial["gap_interval"][0]
    share = 1 - ((table["true"] - table["partial"]) ** 2).mean() / table["true"].var()
    assert partial["variance_share"] == pytest.approx(share, abs=0.06)
    differences = pd.Series(losses(table, "true") - losses(table, "partial")).groupby(table["id"])
    paired = stats.ttest_1samp(differences.sum(), 0).confidence_interval()
    (comparison,) = result["comparisons"]
    assert (comparison["a"], comparison["b"]) == ("true", "partial")
    assert comparison["difference"] == pytest.approx(differences.sum().sum())
    assert comparison["interval"] == pytest.approx(400 * np.array(paired), rel=0.05)
    assert result["warnings"] == []


def test_counts_and_trials_give_the_same_scores():
    table = observer(1, 150).sort_values("answer")  # which has no time, as counts have none
    counted = table.groupby("id").agg(n=("id", "size"), k=("answer", "sum"), p=("partial", "max"))
    for fixed in False, True:
        (trials,) = ceiling(table, predictions="partial", fixed_stimuli=fixed, **KEY)
        (counts,) = ceiling(
            counted, passes="n", positives="k", predictions="p", fixed_stimuli=fixed
        )
        for key, value in trials["models"]["partial"].items():
            assert counts["models"]["p"][key] == pytest.approx(value, rel=1e-5), key


def test_printing_is_short_and_sorts_numbers(tmp_path):
    table = pd.concat([observer(10), observer(9)])
    lines = printed(tmp_path, table, "--by who --predictions partial").splitlines()
    rows = [line.split() for line in lines if " partial " in line]
    assert [row[0] for row in rows] == ["9", "10"] and "explains" not in " ".join(lines)
    assert rows[0][2] == f"{losses(observer(9), 'partial').mean():.3f}"
    assert len(lines) < 20 and max(map(len, lines)) <= 100


def test_long_names_are_folded_and_no_figure_is_cut(tmp_path):
    name = "a_model_whose_name_goes_on_and_on" * 2
    table = pd.concat(observer(seed, 100).assign(who="x" * 60 + str(seed)) for seed in range(2))
    options = f"--by who --predictions true,{name}"
    shown = printed(tmp_path, table.rename(columns={"partial": name}), options)
    assert max(map(len, shown.splitlines())) <= 100 and "…" not in shown
    assert shown.count("% [") == 4


def test_comparisons_get_holms_correction():
    table = observer(0, 40).eval("blend = (true + 3 * partial) / 4")
    (result,) = ceiling(table, predictions="true,partial,blend", **KEY)
    p, adjusted = np.transpose(sorted((c["p"], c["p_adjusted"]) for c in result["comparisons"]))
    assert adjusted == pytest.approx(np.maximum.accumulate(p * [3, 2, 1]).clip(max=1))
    assert (adjusted > p).any()


def test_swapped_sides_give_no_share_and_the_reason():
    rng, ids = np.random.default_rng(0), np.tile(np.arange(2000), 2)
    odds, side = rng.normal(0, 2, 2000)[ids], rng.choice([-1, 1], 2000)
    answer = rng.binomial(1, expit(odds + np.append(side, -side)))
    table = pd.DataFrame(
        {"id": ids, "answer": answer, "true": (expit(odds - 1) + expit(odds + 1)) / 2}
    )
    score = ceiling(table, predictions="true", **KEY)[0]["models"]["true"]
    assert score["variance_share_interval"] is score["share"] is None
    assert "The passes differ" in score["note"]


@pytest.mark.parametrize(("options", "passes", "given"), [(100, 3, False), (4, 20, True)])
def test_an_estimate_of_many_options_is_near_the_truth_or_withheld(options, passes, given):
    rng = np.random.default_rng(0)
    mu = np.pad(rng.dirichlet([0.6] * 3, 500), [(0, 0), (0, options - 3)])
    table = pd.DataFrame(rng.multinomial(passes, mu)).add_prefix("n")
    (result,) = ceiling(table, counts=list(table))
    truth = 2 * passes * entr(mu).sum()
    assert result["estimate"] == (pytest.approx(truth, rel=0.15) if given else None)
    assert ("estimate" in result["notes"]) != given
    assert result["bounds_interval"][0] < truth < result["bounds_interval"][1]


@pytest.mark.slow
def test_summary_takes_observers_as_units(tmp_path):
    table = pd.concat([observer(seed, 100 + 20 * seed) for seed in range(6)])
    table["id"] += 1000 * table["who"]  # nobody shares a stimulus
    results = ceiling(table, by="who", predictions="true,partial", **KEY)
    (summary,) = results.summary()
    paired = stats.ttest_1samp([result["comparisons"][0]["difference"] for result in results], 0)
    (comparison,) = summary["comparisons"]
    assert comparison["p"] == pytest.approx(paired.pvalue)
    assert comparison["interval"] == pytest.approx(6 * np.array(paired.confidence_interval()))
    chance, partial = 2 * np.log(2) * len(table), summary["models"]["partial"]
    oracle = sum(result["estimate"] for result in results)
    gain = chance - losses(table, "partial").sum()
    assert partial["share"] == pytest.approx(gain / (chance - oracle))
    assert partial["gap_p"] < 0.05 < summary["models"]["true"]["gap_p"]
    assert summary["groups"] == 6
    options = f"--by who --predictions true,partial --summary --plot {tmp_path / 'a.png'}"
    (shown,) = json.loads(printed(tmp_path, table, f"{options} --json"))
    assert shown["comparisons"][0]["p"] == pytest.approx(paired.pvalue)
    assert "Over 6 observers:" in printed(tmp_path, table, options)


def test_summary_says_whom_it_leaves_out():
    table = pd.concat([observer(0, 60), observer(1, 60), observer(2, 60, passes=1)])
    (summary,) = ceiling(table, by="who", summary=True, **KEY)
    assert summary["groups"] == 2
    assert "Only 2 observers" in said(summary)
    assert "who 2: Left out. There are no repeats" in said(summary)
    with pytest.raises(InputError, match="two or more usable groups"):
        ceiling(table.query("who > 0"), by="who", summary=True, **KEY)


def test_fixed_levels_expose_a_poor_model():
    levels = np.linspace(-3, 3, 7)
    mu = expit(levels)
    ones = np.random.default_rng(0).binomial(1000, mu)
    table = pd.DataFrame({"n": 1000, "k": ones, "poor": expit(levels / 2)})
    options = {"passes": "n", "positives": "k", "predictions": "poor"}
    assert "--fixed-stimuli" in said(ceiling(table, **options)[0])
    (result,) = ceiling(table, fixed_stimuli=True, **options)
    low, high = result["per_trial"]["bounds_interval"]
    assert low < 2 * stats.bernoulli.entropy(mu).mean() < high < low + 0.06
    assert result["models"]["poor"]["gap_interval"][0] > 300
    assert result["warnings"] == []


@pytest.mark.parametrize(
    ("habit", "found", "warning"),
    [
        ({"shift": 1}, "pass_shift_p", "change between"),
        ({"sticky": 1}, "history_p", "response before"),
    ],
)
def test_order_finds_drift_and_history(habit, found, warning):
    table = observer(0, **habit).sample(frac=1, random_state=0)
    (result,) = ceiling(table, order="time", **KEY)
    assert result["checks"][found] < 1e-4
    assert warning in said(result)
    (steady,) = ceiling(observer(0), order="time", **KEY)
    assert steady["checks"][found] > 0.05 and steady["warnings"] == []


def test_a_model_with_history_is_not_said_to_fall_short(tmp_path):
    table = observer(0, sticky=1.5)
    (result,) = ceiling(table, predictions="true", **KEY)
    assert result["models"]["true"]["gap_interval"][1] < 0
    assert "'true' beats the oracle" in said(result)
    assert "predicts the passes of one stimulus differently" in said(result)
    assert "no ceiling here" in printed(tmp_path, table, "--predictions true")


@pytest.mark.parametrize("rate", [0.5, 0.9])
def test_no_share_where_the_stimulus_is_ignored(rate):
    table = observer(0)
    table["answer"] = np.random.default_rng(1).binomial(1, rate, len(table))
    (result,) = ceiling(table, predictions="partial", **KEY)
    assert "next to nothing to explain" in said(result)
    assert "--positive" not in said(result)
    for score in result["models"].values():
        assert [value for key, value in score.items() if "share" in key] == [None] * 5


def test_passes_that_disagree_too_much_are_blamed_and_not_the_model():
    table = pd.DataFrame({"n": 2, "k": [1] * 161 + [2] * 639, "p": 0.9})
    (result,) = ceiling(table, passes="n", positives="k", predictions="p")
    assert result["model_consistency_bounds"][1] >= result["positive_rate"]
    assert "Repeats disagree more than" in said(result) and "cross-validated" not in said(result)
    assert result["models"]["p"]["gap_interval"][1] > 10


@pytest.mark.slow
def test_more_options(tmp_path):
    table, mu = choices(0)
    with pytest.raises(InputError, match=r"third response label.*--options"):
        ceiling(table, **KEY)
    (result,) = ceiling(table, options=4, predictions="true,blurred", **KEY)
    counts = pd.crosstab(table["id"], table["answer"]).add_prefix("n")
    assert result["consistency"] == pytest.approx((counts * (counts - 1)).sum(axis=1).mean() / 20)
    low, high = result["per_trial"]["bounds_interval"]
    assert low < 2 * entr(mu).sum(1).mean() < high
    assert result["beta"] is None
    assert result["models"]["chance"]["deviance_per_trial"] == pytest.approx(2 * np.log(4))
    assert result["models"]["blurred"]["gap_p"] < 0.001 < 0.05 < result["models"]["true"]["gap_p"]
    (counted,) = ceiling(counts, counts=list(counts))
    assert counted["bounds_interval"] == pytest.approx(result["bounds_interval"], rel=1e-3)
    two = pd.concat([table, choices(1)[0]])
    for more in "", "--summary":
        options = f"--options 4 --by who --predictions true --plot {tmp_path / 'a.png'} {more}"
        assert "beta estimate" not in printed(tmp_path, two, options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (KEY | {"options": 1}, "from 2 to"),
        (KEY | {"options": 3}, "one label more than --options 3"),
        (KEY | {"options": 4, "positive": 1}, "--positive is for two"),
        (KEY | {"options": 4, "summary": True}, "needs --by"),
        ({"counts": "id,answer", "options": 3}, "one column for each"),
        ({"counts": "id,answer", "predictions": "true"}, "--softmax"),
        ({"counts": "id,answer", "order": "who"}, "--order needs"),
        ({"counts": "id,true"}, "must be a count"),
    ],
)
def test_options_that_do_not_fit(options, cause):
    with pytest.raises(InputError, match=cause):
        ceiling(choices(0)[0], **options)


@pytest.mark.slow
@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), max_size=30),
    st.sampled_from([2, 3]),
    st.booleans(),
    st.sampled_from([1e-300, 1e-6, 0.3, 0.5, 1]),
)
def test_any_small_table_gets_ordered_answers(rows, options, fixed, chance):
    table = pd.DataFrame([(0, 0), (0, 1), *rows], columns=["id", "answer"])
    table = table.assign(answer=table["answer"] % options, a=chance, time=table.index)
    table["b"] = np.linspace(0.1, 0.9, len(table))
    table = pd.concat([table.assign(who=1), table[:-1].assign(who=2), table.assign(who=3)])
    more = {"options": options, "fixed_stimuli": fixed, "order": "time", "predictions": "a,b"}
    results = ceiling(table, by="who", **more, **KEY)
    for frame in results.to_frame(), results.summary().to_frame():
        for name in frame.filter(regex=r"\.low$"):
            low, high = frame[[name, name.replace(".low", ".high")]].to_numpy(float).T
            assert not (low > high + 1e-9).any(), name
        assert not (abs(frame.filter(regex=r"[._]p$").astype(float) - 0.5) > 0.5).any(axis=None)


@pytest.mark.slow
def test_plan_foretells_the_power(monkeypatch):
    monkeypatch.setattr("fitlimits.analyses.plan.analysis.RUNS", 2)  # of the widths
    designs = plan(trials=120, consistency=0.75, share=0.7)
    (design,) = (d for d in designs if d["passes"] == 4)
    rng = np.random.default_rng(0)
    whole, seen = np.sin(np.pi / 4), np.sin(0.7 * np.pi / 4)
    v, h = rng.normal(0, np.sqrt(np.array([[seen], [whole - seen]]) / (1 - whole)), (2, 3000))
    mu, p = stats.norm.cdf([v + h, v / np.sqrt(1 + h.var())])
    assert 1 - 2 * np.mean(mu * (1 - mu)) == pytest.approx(0.75, abs=0.015)
    assert 1 - np.mean((mu - p) ** 2) / mu.var() == pytest.approx(0.7, abs=0.03)
    found = []
    for shown in rng.integers(3000, size=(1000, 30)):
        ones = rng.binomial(4, mu[shown])
        rows = Responses.from_table(np.column_stack([4 - ones, ones]))
        found.append(Score(Oracle(rows), abs(1 - rows.option - p[shown][rows.stimulus])).gap_p)
    assert design["power"] == pytest.approx(np.mean(np.array(found) < 0.05), abs=0.06)
    with pytest.raises(InputError, match="85% is"):
        plan(trials=120, consistency=0.75, share=85)


def test_every_key_is_documented():
    def keys(value):
        if isinstance(value, dict):
            return set(value).union(*map(keys, value.values()))
        return set().union(*map(keys, value)) if isinstance(value, list) else set()

    table = pd.concat([observer(0, 50), observer(1, 50)])
    results = ceiling(table, by="who", predictions="true,partial", order="time", **KEY)
    names = {"who", "4", "true", "partial", "group", "status", "format_version"}
    docs = Path(__file__).parents[3] / "docs"
    page = "".join((docs / name).read_text("utf-8") for name in ("ceiling.md", "trials.md"))
    assert [
        key for key in keys([results, results.summary()]) - names if f"`{key}`" not in page
    ] == []


def test_the_likeliest_options_chance_is_not_scored_as_a_prediction():
    table, mu = choices(0)
    table["top"] = mu.max(1)[table["id"]]
    (result,) = ceiling(table, options=4, predictions="true,top", **KEY)
    assert result["models"]["top"]["deviance"] is result["comparisons"][0]["p"] is None
    assert "'top' is not scored" in said(result)


def test_a_summary_without_models_draws_the_whole_below_the_groups():
    table = pd.concat(observer(seed, stimuli=60) for seed in range(3))
    summary = ceiling(table, **KEY, by="who", summary=True)
    (axes,) = summary.plot().axes
    assert [label.get_text() for label in axes.get_yticklabels()][2:] == ["who 2", "All 3 groups"]
    drawn = axes.collections[0].get_segments()[-1][:, 0]
    assert list(drawn) == summary[0]["per_trial"]["bounds_interval"]
