"""`ceiling` on whole outputs, columns of passes, own options and rounded predictions."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import entr, expit, softmax

from fitlimits import InputError, ceiling

from .tables import KEY, printed, said, sessions, wide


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


def test_a_missing_share_has_its_reason_and_long_names_fit(tmp_path):
    rng, level = np.random.default_rng(0), np.tile(np.linspace(-3, 3, 4), 100)
    table = pd.DataFrame({"id": level, "answer": rng.binomial(1, expit(level)), "who": "x" * 70})
    options = "--by who --stimulus id --response answer --predictions shallow"
    shown = printed(tmp_path, table.assign(shallow=expit(level / 2)), options)
    assert "No shares: " in shown and "add --fixed-stimuli" in shown
    assert "beta" not in shown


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
