"""Readings that a series could not have produced are found, and all others are kept."""

import numpy as np
import pytest

from fitlimits.gp import GaussianProcess
from fitlimits.lengthscales.gross_errors import codes_in_x, gross_errors

X = np.sort(np.random.default_rng(0).uniform(0, 60, 60))
Y = GaussianProcess(4, 1, 0.2, mean=15).sample(X, np.random.default_rng(1))


@pytest.mark.parametrize(
    "errors",
    [
        {20: -999},
        {0: 9999, 59: -99},
        dict.fromkeys(range(30, 38), -999),
        {20: 10 * Y[20]},
        {20: Y[20] / 10},
        {5: -9999, 20: 10 * Y[20], 40: 0},
    ],
    ids=["code", "at the ends", "a run of codes", "times ten", "a tenth", "one hides another"],
)
def test_gross_errors_are_found_in_any_row_order(errors):
    y, order = Y.copy(), np.random.default_rng(2).permutation(60)
    y[list(errors)] = list(errors.values())
    assert set(order[gross_errors(X[order], y[order])]) == set(errors)


def test_a_code_is_found_among_several_inputs():
    x = np.column_stack([X, np.random.default_rng(3).random(60)])
    assert list(np.flatnonzero(gross_errors(x, np.where(X[7] == X, -999, Y)))) == [7]


@pytest.mark.parametrize(
    "y",
    [
        Y + 100 * (X > 30),
        Y + 100 * (X[-3] < X),
        Y + 3 * np.ptp(Y) * (X[-2] < X),
        Y + 50 * np.exp(-(((X - 30) / 2) ** 2)),
        np.exp(X / 4),
        np.where(np.arange(60) % 3, 0, Y),
        np.where(X[20] == X, 5.0, 0),
    ],
    ids=["jump", "late jump", "last reading", "peak", "growth", "mostly zeros", "one event"],
)
def test_real_features_stay(y):
    assert not gross_errors(X, y).any()


@pytest.mark.slow
@pytest.mark.parametrize("n", [6, 12, 40])
def test_under_one_clean_series_in_200_loses_a_point_even_with_heavy_tails(n):
    rng = np.random.default_rng(n)
    x = np.sort(rng.uniform(0, n, n))
    y = GaussianProcess(3, 1, 0.01, mean=10).sample(x, rng, 600) + 0.3 * rng.standard_t(3, (600, n))
    assert np.mean([gross_errors(x, row).any() for row in y]) < 1 / 200


@pytest.mark.parametrize("n", [14, 40])
def test_under_one_skewed_series_in_200_loses_a_point(n):
    losses = np.random.default_rng(n).pareto(1.4, (300, n))
    assert np.mean([gross_errors(np.arange(n), row).any() for row in losses]) < 1 / 200


@pytest.mark.parametrize("shape", [(15, 4), (6, 3)])
def test_under_one_design_in_200_loses_its_best_point(shape):
    designs = np.random.default_rng(0).random((300, *shape))
    lost = [gross_errors(x, -np.exp(-20 * ((x - 0.4) ** 2).sum(1))).any() for x in designs]
    assert np.mean(lost) < 1 / 200


def test_a_loss_near_zero_stays_in_a_design():
    x = np.random.default_rng(0).random((60, 3))
    assert not gross_errors(x, np.append(21 + Y[1:] / 100, 0.3)).any()


def test_a_far_input_is_a_code_only_if_it_looks_like_one():
    assert list(np.flatnonzero(codes_in_x(np.append(X, -999)))) == [60]
    assert not codes_in_x(np.append(X, 1000)).any()
    assert not codes_in_x(np.append(X, 99)).any()
