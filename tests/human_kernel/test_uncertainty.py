from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import fitlimits
from fitlimits.human_kernel.conditional import GIVEN_NOISE, OWN
from fitlimits.human_kernel.uncertainty import JackknifeEstimate, _profile_reach


def estimate(names, heterogeneity=0.0):
    shifts = {(name,): shift for name, shift in zip(names, [0.05, -0.05] * 2, strict=True)}
    return JackknifeEstimate(0.0, False, shifts, heterogeneity, 0.1, 1000)


def test_the_same_people_keep_a_quarter_of_their_heterogeneity_in_a_comparison():
    first = estimate("abcd", 0.04)
    assert first.minus(first).standard_error() ** 2 == pytest.approx(2 * 0.04 / 4)
    assert first.minus(estimate("efgh", 0.04)).standard_error() ** 2 == pytest.approx(2 * 0.05)


def test_the_profiles_reach_is_where_a_lopsided_likelihood_has_fallen_by_1_92():
    def maximise(starts, *_):
        logs = starts[OWN - GIVEN_NOISE]
        return None, -((logs / np.where(logs > 0, 0.14, 0.11)) ** 2) / 2

    search = SimpleNamespace(maximise=maximise, bounds=np.array([[-9.0] * 3, [9.0] * 3]))
    reach = _profile_reach(
        search, np.zeros(3), SimpleNamespace(covariance=np.eye(3)), estimate("abcd")
    )
    assert reach == pytest.approx((1.96 * 0.11, 1.96 * 0.14), rel=1e-3)


def test_the_pooled_interval_goes_as_far_as_the_profile_reaches(monkeypatch):
    monkeypatch.setattr("fitlimits.human_kernel.uncertainty._profile_reach", lambda *_: (1.0, 2.0))
    table = pd.read_csv(Path(__file__).parents[2] / "examples/drawings.csv")
    (result,) = fitlimits.kernel(table, kernel="rbf")
    found = result["kernels"]["rbf"]
    expected = found["lengthscale"] * np.exp([-1, 2])
    assert list(found["lengthscale_interval"]) == pytest.approx(expected)
