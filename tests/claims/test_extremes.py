"""Real, small runs at awkward settings: every claim gets a verdict, and no sentence is empty."""

import re

import pytest
from fitlimits.pipeline.job import steps

from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.scenarios import scenario_cells

SMALL = {
    "oracle": {"runs": 3, "consistencies": [0.75], "models": [{"link": "logistic"}]},
    "gp": {"datasets": [5, 20], "max_n": 6, "diagnostics": {"sizes": [3]}},
    "extensions": {
        "estimators": {"lengthscales": [4], "sizes": [3], "datasets": 4},
        "dimensions": {"dimensions": [1], "sizes": [5], "datasets": 4},
    },
}


@pytest.mark.parametrize(
    ("settings", "untested"),
    [
        ({"oracle.runs": 1, "gp.datasets": 1, "gp.max_n": 1}, "O1 O2 O3 O4 O5 G1 G2 G3 G4 G5"),
        ({"oracle.repeated_stimuli": 1, "oracle.single_trials": 0}, "O1 O4 O5"),
        ({"gp.lengthscale": 1e4, "gp.noise_sd": 50}, "G2 G7"),
        ({"gp.inputs": "random", "gp.fit_kernel": "matern12", "gp.known": "noise_sd"}, "G1 G5"),
    ],
)
def test_claims_at_extreme_settings(settings, untested):
    config = resolve(SMALL | {"scenarios": {"a": {"study": "claims", "set": settings}}})
    (cell,) = scenario_cells(config, "a")
    claims = steps("claims")["cell"](cell.settings, range(1)).set_index("id")
    assert len(claims) == 15
    assert set(claims.loc[untested.split(), "verdict"]) == {"not tested"}
    assert not re.search(r"\b(nan|inf)\b|from 1.00 to 1.00", " ".join(claims["measured"]))
