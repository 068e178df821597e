"""Test every claim that the results allow, and say where the settings are not the paper's."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from fitlimits.oracle.targets import Model
from fitlimits.studies.estimators import claims as conjectures
from fitlimits.studies.gp import claims as underfitting
from fitlimits.studies.oracle import claims as oracle
from fitlimits.studies.verdict import Claim, Finding, Tables

PAPER_SETTINGS: dict[str, dict[str, Any]] = {
    "oracle": {
        "runs": 50,
        "consistencies": [0.65, 0.75, 0.9],
        "single_trials": 1200,
        "repeated_stimuli": 400,
        "passes": 2,
        "models": [
            Model("logistic"),
            Model("cubic"),
            Model("logistic", lapse=0.02),
            Model("probit"),
            Model("logistic", accuracy=0.69),
            Model("logistic", positive_rate=0.55),
        ],
    },
    "gp": {
        "datasets": [100, 1000],
        "max_n": 150,
        "lengthscale": 4,
        "signal_sd": 1,
        "noise_sd": 0.2,
        "diagnostics.profile_n": 5,
    },
}


def claims_table(tables: Tables, settings: dict[str, Any]) -> pd.DataFrame:
    """Return one row a claim: id, claim, paper, measured, verdict, rule and settings."""
    models = [Model(**model) for model in settings["oracle"]["models"]]
    gp = settings["gp"] | {"diagnostics.profile_n": settings["gp"]["diagnostics"]["profile_n"]}
    oracle_note = _note("oracle", settings["oracle"] | {"models": models})
    rows = [_row(claim, claim.test(tables), oracle_note) for claim in oracle.CLAIMS]
    for claim in underfitting.CLAIMS:
        rows.append(_row(claim, claim.test(tables, gp["lengthscale"]), _note("gp", gp)))
    if settings["extended"]:
        rows[-1:-1] = [_row(c, c.test(tables), _note("gp", gp)) for c in conjectures.CLAIMS]
    return pd.DataFrame(rows)


def _row(claim: Claim, finding: Finding, note: str) -> dict[str, str]:
    statement = {"id": claim.id, "claim": claim.claim, "paper": claim.paper}
    return {**statement, **asdict(finding), "rule": claim.rule, "settings": note}


def _note(study: str, settings: dict[str, Any]) -> str:
    paper = PAPER_SETTINGS[study]
    changed = [f"{study}.{key}" for key in paper if settings[key] != paper[key]]
    return f"not the paper's: {', '.join(changed)}" if changed else "the paper's"
