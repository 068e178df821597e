"""The keys of the general sweep and of scenarios keep their meaning."""

import inspect

from fitlimits.gp import fit_prefixes
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.scenarios import scenario_cells


def test_keys_reach_the_sweep():
    gp = {"kernel": "matern12", "fit_kernel": "matern52", "inputs": "random", "known": ["noise_sd"]}
    scenario = {"study": "gp", "set": {"datasets": [7]}, "vary": {"seed": [4]}}
    (cell,) = scenario_cells(resolve({"gp": gp, "scenarios": {"a": scenario}}), "a")
    assert cell.settings["sweep"].items() >= (gp | {"seed": 4}).items()
    assert cell.replicates == 7
    assert {"kernel", "x", "known"} <= set(inspect.signature(fit_prefixes).parameters)
