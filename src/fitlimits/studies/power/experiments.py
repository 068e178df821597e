"""Ways to run an experiment on one observer, most of which break the plain assumptions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, ndtri

from fitlimits.oracle.deviance import expected_deviance
from fitlimits.scoring.order import file_time, first_answers, ungrouped_time
from fitlimits.scoring.responses import Responses
from fitlimits.studies.power.observers import (
    Population,
    log_odds,
    partly_seen,
    populations,
    quantiles,
    several_options,
)

BLOCK = 25  # stimuli that get all their passes before the next ones come


class Trials(NamedTuple):
    """One run's responses, each stimulus's row in the population, and the rows' time if known.

    `oracle` is the true deviance on one trial, and `difference` the imperfect model's less the true
    model's, where the design makes them differ between runs.
    """

    responses: Responses
    shown: np.ndarray
    time: np.ndarray | None = None
    oracle: float | None = None
    difference: float | None = None


@dataclass(frozen=True)
class Experiment:
    """A population, and a function of stimuli, passes and a generator that simulates one run.

    With `softmax`, models are scored by their whole output.
    """

    population: Population
    run: Callable[[int, int, np.random.Generator], Trials]
    softmax: bool = False


def experiments(stimuli: int) -> dict[str, Experiment]:
    """Return the experiments by name: first each population with independent passes."""
    plain = populations(stimuli)
    moderate, four, ten = plain["moderate"], plain["four options"], several_options(10)
    shift, learning = (lambda v, t: v + 0.8 * (2 * t - 1)), (lambda v, t: v * 4**t / 2)
    return {name: Experiment(own, partial(_counted, own)) for name, own in plain.items()} | {
        "softmax": Experiment(ten, partial(_counted, ten), softmax=True),
        "tie-break": Experiment(moderate, partial(_tie_break, moderate, True)),
        "tie-break in counts": Experiment(moderate, partial(_tie_break, moderate, False)),
        "two votes in counts": Experiment(four, partial(_two_votes, four)),
        "hard get more": _by_difficulty(moderate),
        "steady in order": _repeating(0),
        "shift": _changing(shift),
        "learning": _changing(learning),
        "scattered learning": _changing(learning, scattered=True),
        "sorted by response": Experiment(moderate, partial(_sorted, moderate)),
        "history": _repeating(1),
        "wandering": _wandering(),
        "sorted stimuli": _alike_together(moderate, stimuli),
        "like stimuli together": _alike_together(moderate, BLOCK),
        "crowd": _rated(200, named=False),
        "crowd with raters": _rated(200, named=True),
        "panel with raters": _rated(6, named=True, twice=True),
    }


def _drawn(population: Population, stimuli: int, rng: np.random.Generator) -> np.ndarray:
    return (
        np.arange(stimuli) if population.fixed else rng.integers(len(population.mu), size=stimuli)
    )


def _in_file(stimulus: np.ndarray, option: np.ndarray, shown: np.ndarray) -> Trials:
    """Return trials of two options as a file without --order gives them."""
    responses = Responses(stimulus, option * 1, np.ones(len(option), int))
    rows = file_time(responses)
    return Trials(responses, shown, None if rows is None else ungrouped_time(responses, rows))


def _counted(population: Population, stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
    shown = _drawn(population, stimuli, rng)
    table = rng.multinomial(passes, population.mu[shown])
    return Trials(Responses.from_table(table, population.fixed), shown)


def _sorted(population: Population, stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
    shown, stimulus = _drawn(population, stimuli, rng), np.tile(np.arange(stimuli), passes)
    option = rng.random(len(stimulus)) < population.mu[shown[stimulus], 1]
    order = np.argsort(option, kind="stable")
    return _in_file(stimulus[order], option[order], shown)


def _tie_break(
    population: Population, ordered: bool, stimuli: int, passes: int, rng: np.random.Generator
) -> Trials:
    """Give half as many passes again wherever the first ones are not unanimous."""
    shown = _drawn(population, stimuli, rng)
    answers = rng.random((stimuli, passes + passes // 2)) < population.mu[shown, 1:]
    asked = np.ones_like(answers)
    asked[:, passes:] = (answers[:, :passes].sum(1) % passes > 0)[:, None]
    if ordered:
        return _in_file(np.nonzero(asked)[0], answers[asked], shown)
    table = np.column_stack([(asked & ~answers).sum(1), (asked & answers).sum(1)])
    return Trials(Responses.from_table(table), shown)


def _two_votes(population: Population, stimuli: int, _: int, rng: np.random.Generator) -> Trials:
    """Ask until one option has two votes, whatever the design's passes."""
    shown = _drawn(population, stimuli, rng)
    table = np.zeros(population.mu[shown].shape, int)
    while (undecided := table.max(1) < 2).any():
        table += rng.multinomial(undecided * 1, population.mu[shown])
    return Trials(Responses.from_table(table), shown)


def _by_difficulty(population: Population) -> Experiment:
    """Give stimuli with μ from 0.2 to 0.8 twice the passes. They count twice in the truth too."""
    hard = np.abs(population.mu[:, 1] - 0.5) < 0.3
    rows = np.append(np.arange(len(hard)), np.flatnonzero(hard))
    by_kind = np.bincount(hard, expected_deviance(population.mu[:, 1])) / np.bincount(hard)

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown = _drawn(population, stimuli, rng)
        stimulus = np.arange(stimuli).repeat(passes * (1 + hard[shown]))
        option = rng.random(len(stimulus)) < population.mu[shown[stimulus], 1]
        truth = by_kind[hard[shown[stimulus]] * 1].mean()  # given how many are hard
        return _in_file(stimulus, option, shown)._replace(oracle=truth)

    return Experiment(Population(population.mu[rows], population.imperfect[rows]), run)


def _changing(
    odds_at: Callable[[np.ndarray, np.ndarray], np.ndarray], scattered: bool = False
) -> Experiment:
    """Let the log odds depend on a time t, which is 0 in the first half and 1 in the second.

    The passes come in blocks, each in a new order, or `scattered` through the whole session.
    """
    v = log_odds()
    population = partly_seen(expit(odds_at(v[..., None], np.array([0, 1]))).mean(2))

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown = _drawn(population, stimuli, rng)
        stimulus = np.concatenate([rng.permutation(stimuli) for _ in range(passes)])
        stimulus = rng.permutation(stimulus) if scattered else stimulus
        late = np.arange(len(stimulus)) >= len(stimulus) / 2
        mu = expit(odds_at(v.ravel()[shown[stimulus]], late))
        return _in_file(stimulus, rng.random(len(mu)) < mu, shown)

    return Experiment(population, run)


def _repeating(bias: float) -> Experiment:
    """Show every pass in the same order, with a `bias` in log odds towards the last response."""
    v = log_odds()
    after = expit(v.reshape(-1, 1) + np.array([-bias, bias]))
    population = partly_seen(after.mean(1).reshape(v.shape))  # by symmetry, each is as likely

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown, stimulus = _drawn(population, stimuli, rng), np.tile(np.arange(stimuli), passes)
        either = (rng.random((len(stimulus), 1)) < after[shown[stimulus]]).tolist()
        answers = [rng.random() < 0.5]
        for choices in either:
            answers.append(choices[answers[-1]])
        return _in_file(stimulus, np.array(answers[1:]), shown)

    return Experiment(population, run)


def _in_blocks(stimuli: int, passes: int, block: int) -> np.ndarray:
    """Return an order of stimuli in which each `block` of them gets all its passes in turn."""
    stimulus = np.tile(np.arange(stimuli), passes)
    return stimulus[np.argsort(stimulus // block, kind="stable")]


def _wandering() -> Experiment:
    """Show the passes close together, while the criterion wanders with an sd of 0.7 in log odds.

    It is an autoregressive process that forgets over 200 trials, and is scaled to have that sd and
    a mean of 0 in each run. An offset through a whole run could not be told from a biased model.
    """
    v, sd, memory = log_odds(), 0.7, 1 - 1 / 200
    population = partly_seen(expit(v[..., None] + sd * ndtri(quantiles(30))).mean(2))

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown, stimulus = _drawn(population, stimuli, rng), _in_blocks(stimuli, passes, BLOCK)
        steps = rng.normal(0, sd, len(stimulus))
        steps[1:] *= np.sqrt(1 - memory**2)
        state = lfilter([1], [1, -memory], steps)
        mu = expit(v.ravel()[shown[stimulus]] + sd * (state - state.mean()) / state.std())
        return _in_file(stimulus, rng.random(len(mu)) < mu, shown)

    return Experiment(population, run)


def _alike_together(population: Population, block: int) -> Experiment:
    """Show a steady observer the stimuli in the order of their μ, which looks like a drift."""

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown, stimulus = _drawn(population, stimuli, rng), _in_blocks(stimuli, passes, block)
        shown = shown[np.argsort(population.imperfect[shown, 1])]
        mu = population.mu[shown[stimulus], 1]
        return _in_file(stimulus, rng.random(len(mu)) < mu, shown)

    return Experiment(population, run)


def _rated(people: int, named: bool, twice: bool = False) -> Experiment:
    """Give each pass to another of so many `people`, of whom the kth works in proportion to 1/k.

    Each has a bias with an sd of 0.7 in log odds, and a gain of 0.5, 1 or 1.5. With `twice` they
    answer each of their stimuli twice. Only if they are `named` does the analysis know them,
    and speak of new people. Otherwise a comparison of models speaks of these people.
    """
    v, gains, biases = log_odds(), np.array([0.5, 1, 1.5]), 0.7 * ndtri(quantiles(10))
    by_kind = expit(v.reshape(-1, 1, 1) * gains + biases[:, None])
    population = partly_seen(by_kind.mean((1, 2)).reshape(v.shape))
    no, yes = 2 * np.log(population.mu / population.imperfect).T
    differences = no.mean() + np.tensordot(yes - no, by_kind, 1) / v.size

    def run(stimuli: int, passes: int, rng: np.random.Generator) -> Trials:
        shown, size = _drawn(population, stimuli, rng), max(people, passes)
        waits = rng.exponential(np.arange(1, size + 1), (stimuli, size))
        rater = np.argsort(waits)[:, :passes].repeat(1 + twice)
        stimulus = np.arange(stimuli).repeat(passes * (1 + twice))
        gain, bias = (rng.choice(len(values), size)[rater] for values in (gains, biases))
        mu = by_kind[shown[stimulus], bias, gain]
        trials = _in_file(stimulus, rng.random(len(mu)) < mu, shown)
        if not named:
            return trials._replace(difference=differences[bias, gain].mean())
        responses = replace(trials.responses, rater=rater)
        return Trials(responses.subset(first_answers(responses, stimulus) * 1), shown)

    return Experiment(population, run)
