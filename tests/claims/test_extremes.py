"""Real, small runs at awkward settings: every claim gets a verdict, and no sentence is broken."""

import re

import pytest

from fitlimits.pipeline.claims import claims_table
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.report import numbers_and_tables
from fitlimits.studies.catalogue import DEFAULT
from fitlimits.studies.tables import result_tables

ORACLE = {"runs": 10, "consistencies": [0.75], "models": [{"link": "logistic"}]}
GP = {"datasets": [100], "max_n": 6, "diagnostics": {"sizes": [3], "large_sample": 1000}}
EXTENSIONS = {
    "estimators": {"lengthscales": [4], "sizes": [3], "datasets": 4},
    "dimensions": {"dimensions": [1], "sizes": [5], "datasets": 4},
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("oracle", "gp", "untested"),
    [
        (
            {"runs": 1},
            {"datasets": [1], "max_n": 1, "diagnostics": {"large_sample": 1}},
            "O1 O2 O3 O4 O5 O8 O9 G1 G2 G3 G4 G5 G6 G7 G9 G10",
        ),
        (
            {"repeated_stimuli": 1, "single_trials": 0},
            {"lengthscale": 1e4, "noise_sd": 50},
            "O1 O3 O4 O5 O9 G2",
        ),
        ({"passes": 9}, {"inputs": "random", "fit_kernel": "matern12"}, "O4 O8 G1 G3 G5 G10"),
    ],
)
def test_claims_and_numbers_at_extreme_settings(oracle, gp, untested):
    config = resolve({"oracle": ORACLE | oracle, "gp": GP | gp, "extensions": EXTENSIONS})
    results = result_tables(config).__getitem__
    claims = claims_table(DEFAULT, results, config).set_index("id")
    assert list(claims.index) == [f"{paper}{i}" for paper in "OG" for i in range(1, 11)]
    assert set(claims.loc[untested.split(), "verdict"]) == {"not tested"}
    text = f"{claims.to_csv()} {numbers_and_tables(DEFAULT, results, config)}"
    assert not re.search(r"\b(nan|inf)\b|from 1.00 to 1.00", text)
