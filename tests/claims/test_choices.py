"""Each choice changes what it says it does, and the claims are judged on that."""

import numpy as np
import pandas as pd
import pytest

from fitlimits.pipeline.claims import claims_anew
from fitlimits.pipeline.config import resolve
from fitlimits.studies.alternatives import alternative_tables
from fitlimits.studies.choices.report import numbers, tables
from fitlimits.studies.choices.settings import CHOICES
from fitlimits.studies.gp.settings import sweep_of
from fitlimits.studies.sweep import Sweep
from fitlimits.studies.tables import gp_tables, oracle_tables

pytestmark = pytest.mark.slow
CONFIG = resolve(
    {
        "oracle": {"runs": 10, "consistencies": [0.75], "models": [{"link": "logistic"}]},
        "gp": {"datasets": [100], "sizes": [3], "diagnostics": {"sizes": [3], "large_sample": 200}},
        "extensions": {
            "estimators": {"lengthscales": [4], "sizes": [3], "datasets": 4},
            "dimensions": {"dimensions": [1], "sizes": [5], "datasets": 4},
            "choices": {"datasets": 40},
        },
    }
)


def test_the_oracles_choices():
    ours = oracle_tables(CONFIG)
    exact, plain, rough = (alternative_tables(name, CONFIG) for name in list(CHOICES)[:3])
    assert list(exact["oracle/runs.csv"]["beta"]) == list(ours["oracle/runs.csv"]["beta_exact"])
    assert exact["oracle/exceptions.csv"].empty
    means = plain["oracle/long_run.csv"].iloc[0]
    assert means["expected_deviance"] == pytest.approx(ours["oracle/runs.csv"]["computed"].mean())
    means = rough["oracle/long_run.csv"].iloc[0]
    assert means["target_consistency"] == 0.75
    assert 1e-6 < abs(0.25 - means["lower"] / (8000 * np.log(2))) < 0.01


def test_the_supplements_choices():
    ours = gp_tables(CONFIG)
    under = {name: alternative_tables(name, CONFIG) for name in list(CHOICES)[3:]}
    sd = {name: own["gp/large_sample.csv"]["sd_log_lengthscale"][0] for name, own in under.items()}
    assert sd["narrow_bounds"] < 2.5 < sd["short_range"] < 6 < sd["wide_bounds"]
    assert list(under["papers_sizes"]["gp/large_sample.csv"]["datasets"]) == [100]
    assert ours["gp/summary.csv"]["no_signal_share"][0] > 0
    assert under["plain_scipy"]["gp/large_sample.csv"]["no_signal_share"][0] == 0
    assert list(under["short_range"]["gp/mass.csv"]["range"]) == [2.5]
    # With both sds fitted, the mode is the highest maximum of all three parameters.
    sweep = Sweep(**sweep_of(CONFIG) | {"estimator": "global_ml"})
    highest = sweep.fits(range(100), [5]).query("status == 'ok'")["log_lengthscale"]
    gaps = np.log(under["fitted_sds"]["gp/modes.csv"]["mode"][highest.index]) - highest
    assert gaps.abs().quantile(0.9) < 0.1


def test_a_choice_that_cannot_be_made_gives_no_verdict():
    claims = claims_anew(
        CONFIG | {"gp": CONFIG["gp"] | {"lengthscale": 500}, "choice": "narrow_bounds"}
    )
    assert len(claims) == 10
    assert set(claims["verdict"]) == {"not tested"}


def test_only_another_verdict_counts_as_a_change():
    ours = pd.DataFrame({"id": ["O1", "O2", "O3"], "verdict": "reproduced"})
    rows = pd.concat([ours.assign(choice=name) for name in CHOICES], ignore_index=True)
    rows.loc[[4, 5], "verdict"] = "partly", "not tested"
    read = {"claims.csv": ours, "extensions/choices.csv": rows}.get
    assert (numbers(read, CONFIG)["changed"], numbers(read, CONFIG)["unchanged"]) == ("O2", "2")
    column = [row[3] for row in tables(read, CONFIG)["choices_table"].rows]
    assert column == ["·", "partly", "?"]
