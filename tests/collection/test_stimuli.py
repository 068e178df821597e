import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

from fitlimits.studies.stimuli.simulation import occam


def test_tasks_follow_the_supplement(study):
    sets = {name: stimuli["sets"] for name, stimuli in study["stimuli"].items()}
    assert [[len(task["x"]) for task in tasks] for tasks in sets["progressive"]] == [[33] * 6] * 2
    step, sawtooth = sets["unconventional"][0]
    assert (len(step["x"]), len(sawtooth["x"])) == (40, 33)
    assert set(step["given_y"]) == {-1, 1}
    assert (np.diff(sawtooth["given_y"]) < 0).sum() == 2
    assert [len(task["curves"]) for task in sets["occam"][0]] == [7] * 4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_curves_are_scikit_learns_fit_and_its_multiples(study):
    for task in study["stimuli"]["occam"]["sets"][0]:
        kernel = ConstantKernel(1, (1e-2, 1e2)) * RBF(4, (0.1, 100)) + WhiteKernel(0.04, (1e-5, 10))
        peer = GaussianProcessRegressor(kernel, n_restarts_optimizer=8, random_state=0)
        peer.fit(np.c_[task["given_x"]], task["given_y"])
        best = peer.kernel_
        for curve, factor in zip(task["curves"][1:], [0, 1, 0.5, -1, -1.5, -2.5], strict=True):
            moved = best.clone_with_theta(best.theta + np.array([0, factor, 0]))
            fit = GaussianProcessRegressor(moved, optimizer=None).fit(peer.X_train_, peer.y_train_)
            np.testing.assert_allclose(curve["y"], fit.predict(np.c_[task["x"]]), atol=0.01)


def test_runaway_datasets_are_drawn_again_and_counted(settings):
    (tasks,) = occam(settings["stimuli"]["occam"] | {"points": 4, "lengthscale": 15}, 1)["sets"]
    assert sum(task["discarded_draws"] for task in tasks) > 0
    assert all(task["curves"][1]["lengthscale"] < 1000 for task in tasks)
