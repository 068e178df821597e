"""Score the true model and an imperfect one as `ceiling` does, where the truth is known."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from fitlimits.intervals import Z95, Interval
from fitlimits.scoring.ceiling import Oracle
from fitlimits.scoring.models import Score
from fitlimits.scoring.noise import internal_noise_interval, latent_correlation
from fitlimits.scoring.pooling import Panel, SummaryScore
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.usable import usable_trials
from fitlimits.scoring.verdicts import Verdicts
from fitlimits.seeds import generator
from fitlimits.studies.power.experiments import Experiment, Trials, experiments
from fitlimits.studies.power.observers import two_options

# The oracle's own estimate and bounds take longer than all the rest, so only these get them.
WITH_ORACLE = (
    *("moderate", "skewed beta", "lapses", "tie-break", "hard get more", "learning"),
    *("wandering", "like stimuli together", "crowd with raters"),
)
INTERVALS = ("variance_share", "gap", "share", "difference", "oracle", "internal_noise")
OBSERVERS = 6

Row = dict[str, float]


def power_runs(stimuli: int, passes: int, runs: Iterable[int], seed: int) -> pd.DataFrame:
    """Return a row for each experiment, run and model. The experiment's name is in `law`.

    A coverage is 1 or 0, and empty where no interval is given.
    """
    rows: list[dict[str, object]] = []
    runs = list(runs)

    def add(law: str, run: int, by_model: dict[str, Row]) -> None:
        labels = {"run": run, "law": law, "stimuli": stimuli, "passes": passes}
        rows.extend(labels | {"model": name} | row for name, row in by_model.items())

    def stream(law: str, run: int) -> np.random.Generator:
        return generator(seed, "power", law, stimuli, passes, run)

    for law, experiment in experiments(stimuli).items():
        population = experiment.population
        truths = [population.truth(p) for p in (population.mu, population.imperfect)]
        for run in runs:
            trials = experiment.run(stimuli, passes, rng := stream(law, run))
            true, imperfect = _scores(experiment, trials, rng)
            judged = {
                "oracle": _judged(true, None, truths[0]),
                "imperfect": _judged(imperfect, true, truths[1], trials.difference),
            }
            if law in WITH_ORACLE:
                ceiling = trials.oracle or truths[0]["oracle"]
                for row, score in zip(judged.values(), (true, imperfect), strict=True):
                    row |= _held("oracle", true.oracle.bounds.interval, ceiling)
                    row["share"] = np.nan if score.share is None else score.share
            add(law, run, judged)
    for run in runs:
        for law, shared in ("shared stimuli", True), ("conditions", False):
            add(law, run, _summary(stimuli, passes, shared, stream(law, run)))
        add("internal noise", run, _internal_noise(stimuli, passes, stream("internal noise", run)))
    return pd.DataFrame(rows).sort_values("run", kind="stable", ignore_index=True)


def _scores(experiment: Experiment, trials: Trials, rng: np.random.Generator) -> list[Score]:
    """Score the true model and the imperfect one on one run."""
    responses, shown, time, *_ = trials
    models = [p[shown] for p in (experiment.population.mu, experiment.population.imperfect)]
    given = [p[responses.stimulus, responses.option] for p in models]
    usable = usable_trials(responses, time, rng)
    sums, kept = [(p**2).sum(1) for p in models], responses.stimulus[usable.rows]
    return [
        Score(usable.oracle, own[usable.rows], squares if experiment.softmax else None)
        for own, squares in zip(given, (p[kept] for p in sums), strict=True)
    ]


def _summary(stimuli: int, passes: int, shared: bool, rng: np.random.Generator) -> dict[str, Row]:
    """Simulate several observers, and compare two models that are equally good over all of them.

    The log odds are the sum of two features, and each model knows one. Either all observers see the
    same stimuli, or half as many have two conditions each and weigh the features in their own way.
    """
    observer = np.arange(OBSERVERS) // (1 if shared else 2)
    features = rng.normal(0, 1.2, (1 if shared else OBSERVERS, 2, stimuli))
    tilts = rng.normal(0, 0 if shared else 0.3, OBSERVERS)[observer]
    scores = []
    for group, tilt in enumerate(tilts):
        first, second = features[group % len(features)]
        mu = expit((1 + tilt) * first + (1 - tilt) * second)
        ones = rng.binomial(passes, mu)
        responses = Responses.from_table(np.column_stack([passes - ones, ones]))
        oracle, rows = Oracle(responses), (responses.stimulus, responses.option)
        models = mu, expit(0.8 * first), expit(0.8 * second)
        scores.append([Score(oracle, two_options(p, p).mu[rows]) for p in models])
    numbers = [np.arange(stimuli) + (not shared) * group * stimuli for group in range(OBSERVERS)]
    true, a, b = (SummaryScore(Panel(observer, numbers), own) for own in zip(*scores, strict=True))
    row = _judged(true, None, {"variance_share": 1, "gap": 0, "share": 1})
    return {
        "oracle": row,
        "equal pair": _held("difference", a.less(b).interval(), 0),
    }


def _internal_noise(stimuli: int, passes: int, rng: np.random.Generator) -> dict[str, Row]:
    """Simulate biased detectors whose internal noise equals the external, with two classes.

    They share the stimuli. The first is judged alone, and then all of them as a summary.
    """
    signal = np.arange(stimuli) % 2
    mu = ndtr(1.5 * signal + rng.normal(size=stimuli) + rng.normal(-1, 0.3, (OBSERVERS, 1)))
    tables = (np.column_stack([passes - ones, ones]) for ones in rng.binomial(passes, mu))
    found = [own for t in tables if (own := latent_correlation(Responses.from_table(t), signal))]
    intervals: dict[str, Interval | None] = {"one observer": None, "summary": None}
    if len(found) > 1:
        panel = Panel(np.arange(len(found)), [np.arange(stimuli)] * len(found))
        pooled = panel.mean([mean for mean, _ in found], np.ones(len(found))).interval()
        intervals = {"one observer": found[0][1], "summary": pooled}
    return {
        name: _held("internal_noise", ends and internal_noise_interval(ends), 1)
        for name, ends in intervals.items()
    }


def _judged(
    score: Verdicts,
    true_model: Verdicts | None,
    truth: dict[str, float],
    difference: float | None = None,
) -> Row:
    """Check each interval. The true `difference` from the true model is by default the gap."""
    row = {"true_variance_share": truth["variance_share"], "rejected": float(score.gap_p < 0.05)}
    row |= _held("variance_share", score.variance_share_interval, truth["variance_share"])
    row |= _held("gap", score.gap_interval, truth["gap"])
    row |= _held("share", score.share_interval, truth["share"])
    if true_model:
        row |= _held("difference", score.less(true_model).interval(), difference or truth["gap"])
    return row | {"withheld": float(np.isnan(row["variance_share_width"]))}


def _held(name: str, interval: Interval | None, truth: float) -> Row:
    low, high = interval or (np.nan, np.nan)
    coverage = float(low <= truth <= high) if interval else np.nan
    return {f"{name}_coverage": coverage, f"{name}_width": high - low}


def power_table(runs: pd.DataFrame) -> pd.DataFrame:
    """Return each rate with its standard error, the median widths, and the shares' real spread."""
    groups = runs.groupby(["law", "stimuli", "passes", "model"], sort=False)
    table = groups.agg(runs=("run", "size"), true_variance_share=("true_variance_share", "first"))
    for name in ("rejected", "withheld", *(f"{name}_coverage" for name in INTERVALS)):
        table[name], table[f"{name}_se"] = groups[name].mean(), groups[name].sem()
    table = table.join(groups[[f"{name}_width" for name in INTERVALS]].median())
    return table.assign(share_spread=2 * Z95 * groups["share"].std()).reset_index()
