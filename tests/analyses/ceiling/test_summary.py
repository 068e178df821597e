"""The result over observers, and internal noise."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, ndtr

from fitlimits import InputError, ceiling

from .tables import KEY, printed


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


def test_observers_who_agree_by_chance_keep_their_own_sampling_error():
    table = pd.DataFrame({"who": [0, 0, 0, 1, 1, 1], "k": [2, 5, 9, 1, 5, 8]})
    results = ceiling(table, by="who", passes=10, positives="k", fixed_stimuli=True)
    pooled, own = (
        np.diff(each[0]["consistency_interval"]) for each in (results.summary(), results)
    )
    assert pooled > own / np.sqrt(2)
