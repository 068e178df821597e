import numpy as np
import pandas as pd
import pytest
from scipy.stats import t, ttest_1samp

from fitlimits import InputError, ranks

FACTORS = np.array([0, 1, 0.5, -1, -1.5, -2.5, np.nan])


def rankings(people, favourite, noise, seed=0, quirks=0):
    rng = np.random.default_rng(seed)
    index = pd.MultiIndex.from_product([range(people), range(4), list("abcdefg")])
    table = index.to_frame(index=False, name=["participant", "task", "curve"])
    factors = np.tile(FACTORS, 4 * people)
    distaste = pd.Series(abs(np.nan_to_num(factors) - favourite) + rng.normal(0, noise, len(table)))
    distaste += np.tile(rng.normal(0, quirks, 4 * 7), people)  # of a dataset, for everyone
    return table.assign(
        rank=distaste.groupby(table.index // 7).rank(),
        log_factor=factors,
        log_likelihood=-(np.nan_to_num(factors, nan=0.1) ** 2) + 0.01 * np.nan_to_num(factors),
    )


def test_means_and_intervals_are_over_participants():
    table = rankings(9, 0, 1)
    (result,) = ranks(table, fixed_stimuli=True)
    own = table.query("curve == 'b'")
    interval = ttest_1samp(own.groupby("participant")["rank"].mean(), 0).confidence_interval()
    assert result["curves"]["b"]["mean_rank_interval"] == pytest.approx(tuple(interval))
    assert result["curves"]["b"]["first_share"] == pytest.approx((own["rank"] == 1).mean())
    above = own["rank"].to_numpy() < table.query("curve == 'a'")["rank"].to_numpy()
    assert result["curves"]["b"]["above_ml_share"] == pytest.approx(above.mean())
    assert [result["curves"][name]["ml_rank"] for name in "agcbdef"] == [1, 2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize("noise", [0.01, 0.5])
@pytest.mark.parametrize(
    ("favourite", "answer"), [(0.5, "smoother"), (0, "unclear"), (-1.5, "rougher")]
)
def test_preference(favourite, answer, noise):
    assert ranks(rankings(20, favourite, noise))[0]["preference"] == answer


@pytest.mark.slow
def test_random_rankings_seldom_show_a_preference():
    table = pd.concat([rankings(20, 0, 1e6, seed).assign(study=seed) for seed in range(40)])
    assert (
        np.mean([result["preference"] != "unclear" for result in ranks(table, by="study")]) < 0.13
    )


def test_the_datasets_part_is_that_of_the_analysis_of_variance():
    table = rankings(9, 0, 1, quirks=3)
    places = table.query("curve == 'b'")["rank"].to_numpy().reshape(9, 4)
    residuals = places - places.mean(0) - places.mean(1, keepdims=True) + places.mean()
    of_datasets = places.mean(0).var(ddof=1) / 4
    of_people = (4 * places.mean(1).var(ddof=1) - (residuals**2).sum() / (8 * 3)) / 36
    half = np.sqrt(t.ppf(0.975, 3) ** 2 * of_datasets + t.ppf(0.975, 8) ** 2 * of_people)
    high = ranks(table)[0]["curves"]["b"]["mean_rank_interval"][1]
    assert high == pytest.approx(places.mean() + half)


@pytest.mark.slow
def test_the_quirks_of_a_few_datasets_are_seldom_taken_for_a_preference():
    table = pd.concat([rankings(20, 0, 50, seed, 100).assign(study=seed) for seed in range(40)])
    found = [result["preference"] != "unclear" for result in ranks(table, by="study")]
    assert np.mean(found) < 0.13


def test_a_curve_that_tops_none_of_four_unlike_datasets_may_still_top_one_in_seven():
    curves = ranks(rankings(200, 0, 1, quirks=1e4))[0]["curves"].values()
    never = [curve["first_share_interval"] for curve in curves if curve["first_share"] == 0]
    assert len(never) >= 3
    assert all(low == 0 and 1 / 7 < high < 0.7 for low, high in never)


def test_broken_rankings_are_reported():
    table = rankings(3, 0, 1)
    (result,) = ranks(table.drop(index=9))
    assert result["rankings"] == 11
    assert "starts in row 7" in result["warnings"][0]
    with pytest.raises(InputError, match="from 1 to 7"):
        ranks(table.assign(rank=table["rank"] - 1))


def test_a_misspelt_curve_costs_only_its_ranking():
    table = rankings(3, 0, 1).rename(columns={"log_likelihood": "Log likelihood"})
    table.loc[9, "curve"] = "C"
    (result,) = ranks(table)
    assert (result["rankings"], len(result["curves"])) == (11, 7)
    assert result["curves"]["a"]["ml_rank"] == 1


def test_a_taste_for_the_nearest_smoother_fit_alone_is_seen():
    (result,) = ranks(rankings(20, 0.4, 0.01))
    assert result["curves"]["b"]["above_ml_share"] == 0
    assert result["preference"] == "smoother"
