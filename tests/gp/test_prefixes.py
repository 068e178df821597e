import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fitlimits.errors import InputError
from fitlimits.gp import GaussianProcess, fit_prefixes
from fitlimits.gp.solvers.levinson import toeplitz_terms

TRUTH = {"lengthscale": 4, "signal_sd": 1, "noise_sd": 0.2}


@pytest.fixture(scope="module")
def data(reference):
    return reference("gp_datasets", header=None).to_numpy()


@pytest.fixture(scope="module")
def fits(data):
    return fit_prefixes(data, **TRUTH)


def test_reaches_the_peers_likelihood(fits, reference):
    both = reference("gp_peer_fits").merge(fits)
    peers, large = both.filter(like="log_likelihood_"), both["n"] >= 50
    assert peers[large].sub(both["log_likelihood"][large], axis=0).abs().max().max() < 1e-5
    assert (both["log_likelihood"] > peers.min(axis=1) - 0.01)[~large].mean() >= 0.98


def test_reported_likelihood_is_the_dense_one_at_the_reported_fit(fits, data):
    for fit in fits[(fits["n"] <= 12) | (fits["n"] % 37 == 0)].itertuples():
        process = GaussianProcess(*np.exp(fit[3:6]))
        dense = process.log_likelihood(np.arange(fit.n), data[fit.dataset, : fit.n])
        assert fit.log_likelihood == pytest.approx(dense, abs=1e-5)


def test_every_prefix_is_fitted_and_runaways_sit_at_a_bound(fits):
    assert list(fits["n"]) == list(range(1, 151)) * 20
    assert np.allclose(fits.query("n == 1")["log_lengthscale"], np.log(4))
    runaways = fits.query("status == 'runaway'")["log_lengthscale"]
    assert len(runaways) > 5
    assert np.allclose(runaways.abs(), np.log(1e5))
    assert "not_converged" not in set(fits["status"])


def test_a_dataset_is_fitted_alike_whatever_its_neighbours(fits, data):
    alone = fit_prefixes(data[7], **TRUTH).assign(dataset=7)
    expected = fits.query("dataset == 7").reset_index(drop=True)
    pd.testing.assert_frame_equal(alone, expected, check_exact=True)


def test_spacing_only_changes_the_unit(fits, data):
    scaled = fit_prefixes(data, **TRUTH | {"lengthscale": 40}, spacing=10)
    gap = (scaled["log_lengthscale"] - fits["log_lengthscale"])[fits["n"] > 30]
    np.testing.assert_allclose(gap, np.log(10), atol=1e-6)


def terms(y, logs):
    one = np.array([0]), np.array([len(y)])
    return toeplitz_terms(y[None], *one, np.exp(logs[:1]), np.exp(logs[1:]))[:, 0]


def dense_terms(y, logs):
    factor = GaussianProcess(np.exp(logs[0]), 1, np.exp(logs[1])).factor(np.arange(len(y)))
    return np.array([(np.linalg.solve(factor, y) ** 2).sum(), 2 * np.log(np.diag(factor)).sum()])


@given(st.integers(1, 60), st.floats(-1, 4), st.floats(-3, 1))
def test_levinson_matches_cholesky_and_its_gradient(n, log_lengthscale, log_ratio):
    y, logs = np.random.default_rng(n).normal(size=n), np.array([log_lengthscale, log_ratio])
    steps = 1e-4 * np.eye(2)
    slopes = np.array([dense_terms(y, logs + h) - dense_terms(y, logs - h) for h in steps]) / 2e-4
    expected = [*dense_terms(y, logs), *slopes.T.ravel()]
    np.testing.assert_allclose(terms(y, logs), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("lengthscale", [10, 1e3, 1e5])
def test_levinson_keeps_digits_at_the_smallest_noise(lengthscale):
    y = GaussianProcess(lengthscale, 1, 1e-4).sample(np.arange(150), np.random.default_rng(0))
    logs = np.log([lengthscale, 1e-4])
    np.testing.assert_allclose(terms(y, logs)[:2], dense_terms(y, logs), rtol=1e-4)


@pytest.mark.parametrize("y", [[[1, np.nan]], [[0, 0]], np.ones((1, 2001)), [[]]])
def test_unusable_data_is_refused(y):
    with pytest.raises(InputError):
        fit_prefixes(y, **TRUTH)
