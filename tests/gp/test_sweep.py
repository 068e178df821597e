"""One sweep for every kernel, design and estimator."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel

import fitlimits
from fitlimits.errors import InputError
from fitlimits.gp import GaussianProcess
from fitlimits.pipeline.config import resolve
from fitlimits.studies.gp.datasets import dataset_tables
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.one_by_one import each_fit
from fitlimits.studies.sweep import Sweep

ROOT = Path(__file__).parents[2]
BUMP, LBFGS = f"{ROOT}/examples/mine.py:bump", f"{ROOT}/examples/estimator.py:lbfgs"
CUBE = {"inputs": "same_distances", "dimensions": 3}


def sweep(**gp):
    return Sweep(**sweep_of(resolve({"gp": gp})))


@pytest.mark.parametrize(("inputs", "side"), [("same_density", 2), ("same_distances", 8 / 3**0.5)])
def test_a_cube_has_its_side_and_the_kernels_covariance(inputs, side):
    own = sweep(inputs=inputs, dimensions=3, kernel="matern32", lengthscale=1.5)
    sample = own.draw(range(800), 8)
    assert [sample.x.min(), sample.x.mean(), sample.x.max()] == pytest.approx(
        [0, side / 2, side], abs=0.03
    )
    kernel = Matern(1.5, nu=1.5) + WhiteKernel(0.04)
    surprise = [y @ np.linalg.solve(kernel(x), y) for x, y in zip(sample.x, sample.y, strict=True)]
    assert np.mean(surprise) == pytest.approx(8, abs=0.45)


@pytest.mark.slow
@pytest.mark.parametrize("lengthscales", ["shared", "separate"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_several_dimensions_reach_scikit_learns_maximum(lengthscales):
    own = sweep(
        inputs="same_density",
        dimensions=2,
        kernel="matern52",
        lengthscale=2,
        lengthscales=lengthscales,
    )
    sample, fits = own.draw(range(3), 60), own.fits(range(3), [60])
    start = [2, 2] if lengthscales == "separate" else 2
    for x, y, (_, fit) in zip(sample.x, sample.y, fits.iterrows(), strict=True):
        kernel = ConstantKernel() * Matern(start, nu=2.5) + WhiteKernel(0.04)
        peer = GaussianProcessRegressor(kernel, alpha=0).fit(x, y)
        assert fit["log_likelihood"] == pytest.approx(peer.log_marginal_likelihood_value_, abs=1e-4)
        logs = np.log(peer.kernel_.k1.k2.length_scale)
        assert fit["log_lengthscale"] == pytest.approx(logs.mean(), abs=0.01)
        assert np.allclose(fit.filter(regex=r"_\d").astype(float), logs, atol=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(
    "gp",
    [
        {"estimator": "global_ml", "kernel": BUMP, "known": ["noise_sd"]},
        {"estimator": "global_ml", **CUBE, "lengthscales": "separate"},
        {"estimator": "recommended", "kernel": BUMP},
        {"estimator": "recommended", "inputs": "random", "kernel": "matern12"},
        {"estimator": LBFGS, **CUBE},
    ],
)
def test_a_fit_depends_on_no_other_dataset_or_size(gp):
    own = sweep(**gp)
    whole = own.fits(range(4), [1, 5, 9]).query("dataset >= 2 and n == 5").reset_index(drop=True)
    assert whole["log_lengthscale"].notna().any()
    pd.testing.assert_frame_equal(own.fits(range(2, 4), [5]), whole, atol=3e-3)


@pytest.mark.slow
def test_global_ml_reaches_the_top_of_a_fine_grid_where_the_papers_fit_does_not():
    settings, n = {"noise_sd": 0.7, "kernel": "matern52"}, 8
    y, best = sweep(**settings).draw(range(300), n).y, -np.inf
    for scale in np.geomspace(0.1, 1e3, 60):
        for ratio in np.geomspace(1e-3, 30, 30):
            factor = GaussianProcess(scale, 1, ratio, kernel="matern52").factor(range(n))
            variance = (np.linalg.solve(factor, y.T) ** 2).mean(0)
            height = -n / 2 * np.log(2 * np.pi * np.e * variance) - np.log(factor.diagonal()).sum()
            best = np.maximum(best, height)
    short = {
        name: (
            sweep(**settings, estimator=name).fits(range(300), [n])["log_likelihood"] < best - 0.01
        ).mean()
        for name in ("local_ml", "global_ml")
    }
    assert short["global_ml"] <= 0.01 < 0.03 < short["local_ml"]


@pytest.mark.slow
@pytest.mark.parametrize("gp", [{}, {"inputs": "random"}, {**CUBE, "lengthscales": "separate"}])
def test_recommended_is_what_the_command_gives(gp):
    own = sweep(estimator="recommended", kernel="matern32", **gp)
    (table,) = dataset_tables(own, 1, [9])
    given = {"kernel": "matern32", "trend": "none", "period": "none", "keep_outliers": True}
    (result,) = fitlimits.lengthscale(table, x=list(table.filter(like="x")), y="y", **given)
    sampled = "dimensions" in gp
    expected = pytest.approx(np.log(result["lengthscale"]).mean(), abs=0.1 if sampled else 0.003)
    assert own.fits(range(1), [9])["log_lengthscale"][0] == expected


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scipy_and_the_manuals_scikit_learn_find_our_maximum_on_enough_points(tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/config.md").read_text(), re.S)
    (tmp_path / "peer.py").write_text(next(block for block in blocks if "sklearn" in block))
    ours = sweep().fits(range(3), [60])["log_lengthscale"]
    plain = Sweep(**sweep_of(resolve({})) | {"estimator": "plain_scipy"})
    for peer in sweep(estimator=LBFGS), sweep(estimator=f"{tmp_path}/peer.py:scikit_learn"), plain:
        assert np.allclose(peer.fits(range(3), [60])["log_lengthscale"], ours, atol=2e-3)


@pytest.mark.slow
def test_the_example_finds_only_noise_where_we_do_and_recommended_never_runs_away():
    ours, its = (
        sweep(noise_sd=1.4, estimator=name).fits(range(60), [5]) for name in ("local_ml", LBFGS)
    )
    assert (ours["status"] == "no_signal").sum() > 8
    assert (ours["log_lengthscale"].isna() == its["log_lengthscale"].isna()).mean() > 0.9
    narrow = sweep(estimator="recommended", lengthscale_bounds=[3, 5]).fits(range(20), [20])
    assert set(narrow["status"]) == {"ok"}


def test_a_kernel_for_a_line_is_refused_in_a_cube(tmp_path):
    (tmp_path / "line.py").write_text("def tent(r2): return (1 - r2**0.5).clip(0)")
    sweep(kernel=f"{tmp_path}/line.py:tent")
    with pytest.raises(InputError, match="not positive definite in 3 dimensions"):
        sweep(kernel=f"{tmp_path}/line.py:tent", **CUBE)


def tried(answer):
    def estimator(x, y, truth):
        x[:], y[:], truth["lengthscale"] = 0, 0, 0
        return answer() if len(y) == 3 else 1

    return each_fit(estimator, "f", range(7, 8), np.ones((1, 3, 2)), np.ones((1, 3)), [2, 3], {})


@pytest.mark.parametrize(
    "answer", [None, "4", True, -1.0, 0, np.inf, [1, 2, 3], [1, np.nan], {}, 1j, [[1], 2]]
)
def test_nonsense_names_the_dataset_and_n(answer):
    with pytest.raises(InputError, match="On dataset 7 at n = 3, the estimator f returned"):
        tried(lambda: answer)


def test_an_estimator_may_give_one_each_or_none_and_a_failure_is_named():
    assert tried(lambda: [2, 8]).tolist() == [[[1, 1], [2, 8]]]
    assert np.isnan(tried(lambda: np.nan)[0, 1]).all()
    with pytest.raises(InputError, match=r"dataset 7 at n = 3.*failed with ZeroDivisionError"):
        tried(lambda: 1 / 0)


@pytest.mark.parametrize(
    ("gp", "reason"),
    [
        ({"dimensions": 2}, "lays points on a line"),
        ({"sizes": [200]}, "Raise gp.max_n"),
        ({**CUBE, "kernel": "matern32", "max_n": 600}, "at most 500"),
        ({**CUBE, "estimator": "recommended"}, "must be separate"),
        ({"estimator": "recommended", "known": ["noise_sd"]}, "fits both sds"),
        ({"estimator": LBFGS, "fit_kernel": "matern12"}, "would not reach"),
        ({"estimator": BUMP}, "On dataset 0 at n = 1, .* failed with TypeError"),
    ],
)
def test_what_cannot_work_is_refused_with_the_reason(gp, reason):
    with pytest.raises(InputError, match=reason):
        sweep(**gp)
