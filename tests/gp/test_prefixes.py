from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

from fitlimits.errors import InputError
from fitlimits.gp import GaussianProcess, fit_prefixes

TRUTH = {"lengthscale": 4, "signal_sd": 1, "noise_sd": 0.2}


def process_at(fit, kernel="rbf"):
    """Only noise has no lengthscale, and is what a very short one describes."""
    return GaussianProcess(*np.nan_to_num(np.exp(fit[3:6]), nan=1e-9), kernel=kernel)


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
        dense = process_at(fit).log_likelihood(np.arange(fit.n), data[fit.dataset, : fit.n])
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


def test_some_sizes_get_the_fits_that_they_have_among_all(fits, data):
    expected = fits[fits["n"].isin([2, 7, 40])].reset_index(drop=True)
    some = fit_prefixes(data, **TRUTH, sizes=[40, 2, 7])
    pd.testing.assert_frame_equal(some, expected, check_exact=True)


def test_spacing_only_changes_the_unit(fits, data):
    scaled = fit_prefixes(data, **TRUTH | {"lengthscale": 40}, spacing=10)
    gap = (scaled["log_lengthscale"] - fits["log_lengthscale"])[fits["n"] > 30]
    np.testing.assert_allclose(gap, np.log(10), atol=1e-6)


KNOWN = [(), ("signal_sd",), ("noise_sd",), ("signal_sd", "noise_sd")]
NU = {"rbf": np.inf, "matern12": 0.5, "matern32": 1.5, "matern52": 2.5}
each_setting = pytest.mark.parametrize(
    ("kernel", "inputs", "known"), list(product(NU, ["even", "scattered"], KNOWN))
)


def sweep(kernel, inputs, known, datasets=6, points=40):
    """Return x, y, the options and the fits. Scattered inputs are unsorted and repeat."""
    rng, x = np.random.default_rng(0), np.tile(np.arange(points), (datasets, 1))
    x = x if inputs == "even" else rng.integers(0, 3 * points, x.shape) / 3
    y = np.array([GaussianProcess(**TRUTH, kernel=kernel).sample(row, rng) for row in x])
    options = TRUTH | {"kernel": kernel, "known": known, "x": None if inputs == "even" else x}
    return x, y, options, fit_prefixes(y, **options)


@pytest.mark.slow
@each_setting
def test_every_setting_reports_its_own_likelihood_and_keeps_what_is_known(kernel, inputs, known):
    x, y, _, fits = sweep(kernel, inputs, known)
    for fit in fits[(fits["n"] <= 6) | (fits["n"] == 40)].itertuples():
        process = process_at(fit, kernel)
        dense = process.log_likelihood(x[fit.dataset, : fit.n], y[fit.dataset, : fit.n])
        assert fit.log_likelihood == pytest.approx(dense, abs=1e-5)
    for name in known:
        np.testing.assert_allclose(fits[f"log_{name}"], np.log(TRUTH[name]), atol=1e-12)
    assert np.allclose(fits.query("n == 1")["log_lengthscale"], np.log(4))
    assert "not_converged" not in set(fits["status"])


@pytest.mark.slow
@each_setting
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_every_setting_reaches_scikit_learns_maximum(kernel, inputs, known):
    x, y, _, fits = sweep(kernel, inputs, known)
    signal, noise = ("fixed" if name in known else (1e-8, 1e8) for name in KNOWN[-1])
    peer = ConstantKernel(1, signal) * Matern(4, nu=NU[kernel]) + WhiteKernel(0.04, noise)
    for fit in fits.query("n == 40 and dataset < 3").itertuples():
        model = GaussianProcessRegressor(peer, alpha=0).fit(x[fit.dataset, :, None], y[fit.dataset])
        assert fit.log_likelihood == pytest.approx(model.log_marginal_likelihood_value_, abs=1e-4)


@pytest.mark.slow
@each_setting
def test_a_fit_depends_on_no_other_dataset(kernel, inputs, known):
    x, y, options, fits = sweep(kernel, inputs, known)
    alone = fit_prefixes(y[4], **options | ({} if inputs == "even" else {"x": x[4]}))
    expected = fits.query("dataset == 4").reset_index(drop=True)
    pd.testing.assert_frame_equal(alone.assign(dataset=4), expected, check_exact=True)


@pytest.mark.parametrize("kernel", ["rbf", "matern32"])
def test_blocks_keep_each_dataset_with_its_own_inputs(kernel, monkeypatch):
    _, y, options, fits = sweep(kernel, "scattered", ())
    monkeypatch.setattr("fitlimits.gp.prefixes.BLOCK", 160)
    pd.testing.assert_frame_equal(fit_prefixes(y, **options), fits, check_exact=True)


@pytest.mark.parametrize("kernel", ["rbf", "matern32"])
def test_given_inputs_agree_with_the_grid_in_any_unit(kernel):
    x, y, options, _ = sweep(kernel, "even", ())
    options |= {"lengthscale": 400}
    grid = fit_prefixes(y, **options, spacing=100).query("n == 40")
    given = fit_prefixes(y, **options | {"x": 1e9 - 100 * x[0]}).query("n == 40")
    np.testing.assert_allclose(given["log_lengthscale"], grid["log_lengthscale"], atol=1e-3)


@pytest.mark.parametrize("kernel", ["rbf", "matern12"])
@pytest.mark.parametrize("known", KNOWN)
def test_a_level_likelihood_is_never_called_ok(kernel, known):
    # Repeats of inputs far apart show the noise, and nothing of the lengthscale.
    x, process = np.repeat(np.arange(10) * 1e3, 3), GaussianProcess(**TRUTH, kernel=kernel)
    y = process.sample(x, np.random.default_rng(0), 5)
    fits = fit_prefixes(y, **TRUTH, kernel=kernel, x=x, known=known)
    assert "ok" not in set(fits["status"])
    assert fits.query("n > 3")["log_lengthscale"].isna().all()


@pytest.mark.parametrize("known", KNOWN)
def test_pure_noise_does_not_seem_to_recover_the_truth(known):
    truth = TRUTH | {"noise_sd": 1000}
    y = GaussianProcess(**truth).sample(np.arange(30), np.random.default_rng(0), 50)
    fits = fit_prefixes(y, **truth, known=known)
    recovered = fits["status"].eq("ok") & (fits["log_lengthscale"] - np.log(4)).abs().lt(0.01)
    assert recovered.mean() < 0.01


def test_a_sliver_of_a_lengthscale_is_never_called_ok():
    y = 1 + np.random.default_rng(0).normal(size=(5, 12)) / 5
    assert "ok" not in set(fit_prefixes(y, **TRUTH, spacing=1e-8)["status"])


@pytest.mark.parametrize("kernel", ["rbf", "matern52"])
def test_inputs_far_apart_overflow_nothing(kernel):
    x, bounds = np.array([0, 1e99, -1e99]), (1e-100, 1e100)
    fits = fit_prefixes([1, 2, -1], **TRUTH, kernel=kernel, x=x, lengthscale_bounds=bounds)
    assert list(fits["status"]) == ["unidentified", "no_signal", "no_signal"]
    assert fits["log_likelihood"][2] == pytest.approx(-1.5 * (np.log(2 * np.pi * 2) + 1))


@pytest.mark.parametrize("known", KNOWN[1:])
def test_alternating_values_show_no_signal_whatever_is_known(known):
    fits = fit_prefixes([1.5, -1.5] * 5, **TRUTH | {"lengthscale": 0.7}, known=known)
    assert set(fits.query("n > 1")["status"]) == {"no_signal"}


def test_two_points_identify_the_lengthscale_if_both_sds_are_known():
    fits = fit_prefixes([1.0, 0.4], **TRUTH, known=KNOWN[-1])
    assert list(fits["status"]) == ["unidentified", "ok"]


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        ([1, np.nan], {}, "missing"),
        ([0, 0], {}, "starts with 0"),
        (np.ones(2001), {}, "2000 points"),
        (np.ones(501), {"x": np.arange(501)}, "500 points"),
        ([[]], {}, "datasets × points"),
        ([[1, 2], [1]], {}, "as many"),
        ([1, 2], {"sizes": [3]}, "from 1 to 2"),
        ([1, 2], {"kernel": "matern"}, "matern12"),
        ([1, 2], {"known": ["lengthscale"]}, "known is"),
        ([1e60, 2], {"known": ["noise_sd"]}, "scale"),
        ([1, 2], {"x": [1, 2, 3]}, "shape"),
        ([1, 2], {"x": [[1], [2]]}, "shape"),
        ([1, 2], {"x": [1, np.nan]}, "missing"),
        ([1, 2], {"x": [1, 2], "spacing": 2}, "not both"),
        ([1, 2], {"x": np.array(["2020", "2021"], "datetime64")}, "numbers"),
    ],
)
def test_unusable_input_is_refused(y, options, message):
    with pytest.raises(InputError, match=message):
        fit_prefixes(y, **TRUTH, **options)
