"""Score the true model and an imperfect one as `ceiling` does, where the truth is known."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import betaincinv, entr, expit, ndtri, rel_entr, softmax

from fitlimits.intervals import Z95
from fitlimits.oracle.responses import Responses
from fitlimits.oracle.scoring import Oracle, Score
from fitlimits.seeds import generator

WITH_SHARE = ("moderate", "skewed beta")  # its beta estimate takes as long as all the rest


@dataclass(frozen=True)
class Case:
    """Equally likely stimuli (rows), with each option's chance `mu` and the `imperfect` model's.

    If `fixed`, these are the whole design. Otherwise each run draws its own stimuli from them.
    """

    mu: np.ndarray
    imperfect: np.ndarray
    fixed: bool = False

    def truth(self, p: np.ndarray) -> tuple[float, float, float]:
        """Return the exact variance share, gap on one trial and deviance share of predictions."""
        gap = 2 * rel_entr(self.mu, p).sum(1).mean()
        explainable = 2 * (np.log(p.shape[1]) - entr(self.mu).sum(1).mean())
        distance = ((self.mu - p) ** 2).sum(1).mean()
        return 1 - distance / self.mu.var(0).sum(), gap, 1 - gap / explainable


def cases(stimuli: int) -> dict[str, Case]:
    """Return the laws of μ. Only the last depends on the number of `stimuli`."""
    skewed = betaincinv(0.4, 2, _quantiles(2000))
    seen, hidden = generator(0, "power", "options").normal(size=(2, 20_000, 4))
    levels = np.linspace(-3, 3, stimuli)
    return {
        "moderate": _partly_seen(0, 2, 0.8),
        "extreme": _partly_seen(0, 5, 2),
        "biased": _partly_seen(2.5, 1.5, 0.8),
        "skewed beta": _two_options(skewed, 0.6 * skewed + 0.4 * skewed.mean()),
        "lapses": _two_options(np.array([0.05, 0.95]), np.array([0.2, 0.8])),
        "four options": Case(softmax(2 * seen + 0.8 * hidden, 1), softmax(1.8 * seen, 1)),
        "fixed levels": _two_options(expit(levels), expit(0.7 * levels + 0.2), fixed=True),
    }


def _quantiles(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _two_options(mu: np.ndarray, imperfect: np.ndarray, fixed: bool = False) -> Case:
    return Case(np.column_stack([1 - mu, mu]), np.column_stack([1 - imperfect, imperfect]), fixed)


def _partly_seen(bias: float, seen: float, hidden: float) -> Case:
    """Let μ's log odds have two normal parts. The model knows the first, and is calibrated."""
    mu = expit(bias + seen * ndtri(_quantiles(400))[:, None] + hidden * ndtri(_quantiles(200)))
    return _two_options(mu.ravel(), mu.mean(1).repeat(200))


def power_runs(stimuli: int, passes: int, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return a row for each law, run and model. A coverage is empty where no interval is given."""
    rows, runs = [], list(runs)
    for law, case in cases(stimuli).items():
        models = {"oracle": case.mu, "imperfect": case.imperfect}
        truths = {name: case.truth(p) for name, p in models.items()}
        for run in runs:
            rng = generator(seed, "power", law, stimuli, passes, run)
            shown = np.arange(stimuli) if case.fixed else rng.integers(len(case.mu), size=stimuli)
            responses = Responses.from_table(rng.multinomial(passes, case.mu[shown]), case.fixed)
            oracle = Oracle(responses)
            cells = shown[responses.stimulus], responses.option
            scores = {name: Score(oracle, p[cells]) for name, p in models.items()}
            for name, score in scores.items():
                labels = {"run": run, "law": law, "stimuli": stimuli, "passes": passes}
                judged = _judged(score, scores["oracle"], truths[name], law in WITH_SHARE)
                rows.append(labels | {"model": name} | judged)
    return pd.DataFrame(rows).sort_values("run", kind="stable", ignore_index=True)


def _judged(
    score: Score, true_model: Score, truth: tuple[float, ...], with_share: bool
) -> dict[str, float]:
    """Check each interval. The difference from the true model is paired, and should be the gap."""
    variance_share, gap, share = truth
    row = {"true_variance_share": variance_share, "rejected": float(score.gap_p < 0.05)}
    for name, interval, value in (
        ("variance_share", score.variance_share_interval, variance_share),
        ("gap", score.gap_interval, gap),
        ("share", score.share_interval if with_share else None, share),
        ("difference", None if score is true_model else score.less(true_model).interval(), gap),
    ):
        low, high = interval or (np.nan, np.nan)
        row[f"{name}_coverage"] = float(low <= value <= high) if interval else np.nan
        row[f"{name}_width"] = high - low
    estimate = score.share if with_share and score.share is not None else np.nan
    return row | {"withheld": float(np.isnan(row["variance_share_width"])), "share": estimate}


def power_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Return each rate with its standard error, the median widths, and the shares' real spread."""
    groups = runs.groupby(["law", "stimuli", "passes", "model"], sort=False)
    table = groups.agg(runs=("run", "size"), true_variance_share=("true_variance_share", "first"))
    for name in ("rejected", "withheld", *runs.filter(like="_coverage")):
        table[name], table[f"{name}_se"] = groups[name].mean(), groups[name].sem()
    table = table.join(groups[list(runs.filter(like="_width"))].median())
    return table.assign(share_spread=2 * Z95 * groups["share"].std()).reset_index()
