from types import SimpleNamespace

import numpy as np
import pytest

from fitlimits.lengthscales.selection import probabilities


def model(evidence, kernel="rbf", line=False, cycle=None):
    mean = SimpleNamespace(line=line, cycle=cycle)
    return SimpleNamespace(log_evidence=np.log(evidence), kernel=kernel, mean=mean)


def test_each_departure_has_the_documented_prior_odds_of_one_to_six():
    models = [model(1), model(3, "matern12"), model(6, line=True), model(54, "matern32", True, 7)]
    assert probabilities(models) == pytest.approx(np.array([4, 2, 4, 1]) / 11)
