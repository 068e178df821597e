"""Simulated tables of trials, and ways to read what `ceiling` says of them."""

import numpy as np
import pandas as pd
from scipy.special import expit
from typer.testing import CliRunner

from fitlimits.cli.app import app

KEY = {"stimulus": "id", "response": "answer"}


def said(result):
    return " ".join(result["warnings"])


def printed(tmp_path, table, options):
    table.to_csv(tmp_path / "trials.csv", index=False)
    result = CliRunner().invoke(app, ["ceiling", str(tmp_path / "trials.csv"), *options.split()])
    assert result.exit_code == 0, result.output
    assert max(map(len, result.stdout.splitlines())) <= 100
    return " ".join(result.stdout.split())


def sessions(stimuli=1000, gains=(1, 1), seed=0):
    """Return a pass for each gain, and what a change between two adds to the model's share."""
    rng = np.random.default_rng(seed)
    seen, hidden = rng.normal(0, [[2], [1]], (2, stimuli))
    mu, model = expit(np.outer(gains, seen + hidden)), expit(0.8 * seen)
    ids = np.concatenate([rng.permutation(stimuli) for _ in gains])
    session = np.arange(len(ids)) // stimuli
    columns = {"id": ids, "session": session, "answer": rng.binomial(1, mu[session, ids])}
    table = pd.DataFrame(columns | {"model": model[ids], "true": mu.mean(0)[ids]})
    distance, variance, change = (
        np.mean((mu.mean(0) - model) ** 2),
        mu.mean(0).var(),
        mu.var(0).mean(),
    )
    return table, distance / variance - (distance - change) / (variance - change)


def wide(table):
    return table.pivot(index=["id", "model"], columns="session", values="answer").add_prefix("r")
