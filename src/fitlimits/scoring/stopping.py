"""Find designs in which the number of passes depends on the responses, and undo that dependence.

A label that breaks a tie, or stopping at two votes, is optional stopping: given their number, a
stimulus's responses are no longer independent draws from its μ. The first m passes, which came
before any decision to stop, still are. So only those are used.

Passes that follow difficulty look alike at first, since stimuli with more passes agree less. But
there the responses to a stimulus are exchangeable, and their counts are a binomial mixture.

A stop biases a total by about the trials that it ends, and the total's standard error grows as the
root of all the trials. So a rule is looked for only where it ends more trials than that root. The
outermost levels of a staircase, whose few answers are unanimous by design, do not.
"""

from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from scipy.special import chdtrc, gammaln, rel_entr

from fitlimits.errors import InputError
from fitlimits.oracle.counts import binomial
from fitlimits.scoring.mixture import MU, fit_mixture
from fitlimits.scoring.order import pass_numbers
from fitlimits.scoring.responses import Responses

LEVEL = 0.005  # of each test. A false alarm costs some trials, and biases nothing
STAGES = 10  # the smallest numbers of passes, at which a rule is looked for
COMMON_OPTIONS = 5  # those on which a rule may turn
MAX_STATES = 3000  # patterns of counts through which the passes may have gone

State = tuple[int, ...]


def sure_passes(
    responses: Responses, time: np.ndarray | None, rng: Generator
) -> tuple[np.ndarray, bool]:
    """Return how many of each row's responses came before any decision that turned on responses.

    That is all of them, unless the data show a stopping rule. `time` orders the rows, or is None
    if their order is unknown. InputError says that a rule leaves no repeats, or cannot be undone.
    The second result is false if the passes had to be drawn from counts, which loses their order.
    """
    passes = responses.passes
    sizes, stimuli = np.unique(passes, return_counts=True)
    stages = sizes[:-1][(sizes * stimuli)[:-1] > np.sqrt(responses.trials)][:STAGES]
    if not len(stages):
        return responses.count, True
    common = responses.common[:COMMON_OPTIONS]
    whole = _features(responses, common)
    suspects = [m for m in stages if _differ(whole, passes == m, passes > m).any()]
    if time is not None and suspects:
        numbers = pass_numbers(responses, time)
        for stage in suspects:
            first = (numbers < stage) * 1
            early = _features(responses.subset(first), common)
            # The early responses foretell the stop, and the later ones are not like them.
            excess = (early - whole)[:, passes > stage]
            unlike = chdtrc(1, excess.sum(1) ** 2 / ((excess**2).sum(1) + 1e-12)) < LEVEL
            if (unlike & _differ(early, passes == stage, passes > stage, stage == 1)).any():
                _require_repeats(stage)
                return first, True
    # With over two options, the options whose shares go with stopping: a rule may turn on those.
    flagged = np.any([_differ(whole, passes == m, passes > m)[1:] for m in stages], axis=0)
    labels = common if responses.options == 2 else common[flagged]
    fewest = sizes[sizes > 1][0]
    if fewest in stages and _stops_when_unanimous(responses, fewest):
        return _first_passes(responses, fewest, labels, rng), False
    suspects = [m for m in suspects if m > 1 or _differ(whole, passes == 1, passes > 1, True).any()]
    if suspects and _mixture_p(responses, labels) < LEVEL:
        return _first_passes(responses, suspects[0], labels, rng), False
    return responses.count, True


def singles_differ(responses: Responses) -> bool:
    """Say whether stimuli shown once clearly got other responses than those that stand in."""
    single, stand_ins = responses.passes == 1, responses.repeat_weights > responses.trial_weights
    features = _features(responses, responses.common[:COMMON_OPTIONS])[1:]
    enough = min(single.sum(), stand_ins.sum()) >= 20
    return bool(enough and _differ(features, single, stand_ins, level=LEVEL / len(features)).any())


def _features(responses: Responses, options: np.ndarray) -> np.ndarray:
    """Return each stimulus's agreement and its shares of `options`: shape (features, stimuli).

    The agreement is NaN for a stimulus that has one pass.
    """
    agreement = np.where(responses.passes > 1, responses.agreement, np.nan)
    return np.array([agreement, *(responses.average(responses.option == j) for j in options)])


def _differ(
    features: np.ndarray,
    stopped: np.ndarray,
    continued: np.ndarray,
    strongly: bool = False,
    level: float = 2 * LEVEL,
) -> np.ndarray:
    """Say for each feature whether it is correlated with stopping, by the score test n·r².

    `strongly` also asks for r over ½, which a mere drift in time does not give.
    """
    both = stopped | continued
    x, y = features[:, both], stopped[both] - stopped[both].mean()
    x = x - x.mean(1, keepdims=True)
    squared = (x @ y) ** 2 / ((x**2).sum(1) * (y @ y) + 1e-12)
    return (chdtrc(1, both.sum() * squared) < level) & (squared > 0.25 * strongly)


def _require_repeats(stage: int) -> None:
    if stage == 1:
        raise InputError(
            "Whether a stimulus was repeated depends on its first response, so the repeats say "
            "nothing about the other stimuli. Repeat stimuli that are chosen beforehand."
        )


def _stops_when_unanimous(responses: Responses, fewest: int) -> bool:
    """Recognise the commonest rule, which few stimuli are too few to show in a test.

    Every stimulus with the fewest repeats must be unanimous, most with those answers until then
    must have stopped, and the splits must be too many to have missed them by luck. Easy stimuli may
    get fewer passes by plan, so the others must have only a few more, or none be unanimous.
    """
    (stimulus, option, count, _), passes = responses.tallies, responses.passes
    stopped, continued, unanimous = passes == fewest, passes > fewest, responses.agreement == 1
    rivals = continued[stimulus] & np.isin(option, option[stopped[stimulus]])
    sizes = np.array([count, passes[stimulus]])[:, rivals]
    alike = np.exp(np.subtract(*gammaln(sizes + 1) - gammaln(sizes + 1 - fewest))).sum()
    luck = continued[passes > 1].mean() ** (continued.sum() - alike)
    if not unanimous[stopped].all() or alike > stopped.sum() or luck > 0.05:
        return False
    splits = stopped.sum() * (1 - responses.agreement[passes > 1].mean())
    few_more = passes[continued].min() <= 2 * fewest + 1
    return bool(few_more or (splits >= 20 and not unanimous[continued].any()))


def _mixture_p(responses: Responses, labels: np.ndarray) -> float:
    """Test that the counts at each number of passes are a binomial mixture, by the G-test.

    The counts are those of each option in `labels` and, with over two options, that of the other
    passes that agree with a random one. The p is the smallest, with Bonferroni's correction.
    """
    stimulus, _, count, _ = responses.tallies
    sizes, stimuli = np.unique(responses.passes, return_counts=True)
    chosen = [responses.sum(responses.count * (responses.option == j)).astype(int) for j in labels]
    histograms, found = [], []
    for size in sizes[(stimuli >= 5) & (sizes > 1)][:STAGES]:
        histograms += [np.bincount(k[responses.passes == size], minlength=size + 1) for k in chosen]
        if responses.options > 2 and size > 2:
            own = count[responses.passes[stimulus] == size]
            histograms.append(np.bincount(own - 1, own / size, size))
    for seen in histograms:
        trials, outcomes = len(seen) - 1, np.flatnonzero(seen)
        likelihoods = binomial(trials, outcomes, MU)
        fitted = likelihoods @ fit_mixture(likelihoods, seen[outcomes], np.ones_like(MU) / len(MU))
        statistic = 2 * rel_entr(seen[outcomes], seen.sum() * fitted).sum()
        found.append(chdtrc(trials - 1, max(statistic, 0)))
    return float(min(found, default=1) * max(len(found), 1))


def _first_passes(
    responses: Responses, stage: int, labels: np.ndarray, rng: Generator
) -> np.ndarray:
    """Draw which responses came in the first `stage` passes, where only the counts are known.

    Every order of a stimulus's responses is as likely as any other, but for the chance of passing
    each decision to stop. So responses are taken off from the end, with those chances as weights.
    For a tie-breaking label that leaves exactly the tie. The rule may turn on the counts of the
    options in `labels`, and on the others' whichever they are. Return a count for each row.
    """
    _require_repeats(stage)
    stimulus, option, count, of_row = responses.tallies
    # The stimuli's counts lie end to end: those of the `labels`, and then the others that occur.
    named = len(labels)
    slot = np.full(responses.options, -1)
    slot[labels] = range(named)
    other = slot[option] < 0
    starts = np.append(0, np.cumsum(named + np.bincount(stimulus, other).astype(int)))
    after_named = named * (stimulus + 1) + np.cumsum(other) - 1
    places = np.where(other, after_named, starts[stimulus] + slot[option])
    flat = np.bincount(places, count, starts[-1]).astype(int).tolist()
    finals = [tuple(flat[start:end]) for start, end in pairwise(starts)]
    onward = _onward_chances(Counter(_pattern(final, named) for final in finals), stage, named)

    @cache
    def last_response(state: State) -> np.ndarray:
        weights = [n and n * onward[_pattern(_less(state, j), named)] for j, n in enumerate(state)]
        return np.cumsum(weights) / sum(weights)

    for number in np.flatnonzero(responses.passes > stage):
        state = finals[number]
        for chance in rng.random(sum(state) - stage):
            state = _less(state, int((last_response(state)[:-1] <= chance).sum()))
        flat[starts[number] : starts[number + 1]] = state
    # Give each tally's remaining count to its first rows.
    order = np.argsort(of_row, kind="stable")
    before = np.empty_like(of_row)
    before[order] = np.cumsum(responses.count[order]) - responses.count[order]
    before -= (np.cumsum(count) - count)[of_row]
    return np.clip(np.array(flat)[places][of_row] - before, 0, responses.count)


def _onward_chances(stopped: Counter[State], stage: int, named: int) -> dict[State, float]:
    """Return the chance that responses with each pattern of counts got there, and then went on.

    `stopped` counts the stimuli that ended in each pattern. The chance of going on from a pattern
    is the share of the stimuli that reached it and did not stop, and EM estimates how many did.
    """
    parents: dict[State, list[tuple[State, float]]] = {}
    waiting = [state for state in stopped if sum(state) >= stage]
    while waiting:
        if (state := waiting.pop()) not in parents:
            steps = [(j, n) for j, n in enumerate(state) if n and sum(state) > stage]
            parents[state] = [(_pattern(_less(state, j), named), n / sum(state)) for j, n in steps]
            waiting += [parent for parent, _ in parents[state]]
        if len(parents) > MAX_STATES:
            raise InputError(
                "The number of passes depends on the responses, and the counts do not show which "
                "came first. Give one row a trial, in the order of time or with --order."
            )
    states = sorted(parents, key=sum)
    going, onward = dict.fromkeys(states, 0.5), dict.fromkeys(states, 0.0)
    for _ in range(100):
        reached, passed = {}, dict.fromkeys(states, 0.0)
        for state in states:
            ways = [share * onward[parent] for parent, share in parents[state]]
            reached[state] = sum(ways) if ways else 1.0
            onward[state] = max(reached[state] * going[state], 1e-200)
        for state in reversed(states):
            arrived = passed[state] + stopped[state]
            going[state] = passed[state] / arrived if stopped[state] else 1.0
            for parent, share in parents[state]:
                passed[parent] += arrived * share * onward[parent] / reached[state]
    return onward


def _pattern(state: State, named: int) -> State:
    """Return the counts as a rule sees them: the first `named` by label, and the others by size."""
    return (*state[:named], *sorted(filter(None, state[named:])))


def _less(state: State, option: int) -> State:
    return (*state[:option], state[option] - 1, *state[option + 1 :])
