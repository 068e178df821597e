"""Correct for what passes share besides the stimulus: the observer's state, and the trial before.

Let pass a of a stimulus have the probability μ + d_a, where μ is the mean over time and history.
Two passes then agree more often than independent ones by Σ E[d_a·d_b], summed over the options, and
every squared distance from μ is off by as much. That is negative for a shift between passes. It is
positive for a drift that both passes fall within, and for history if they came in one order.

It is estimated from products of different stimuli's residuals, which have a mean of 0 if nothing is
shared. So the correction is always made, and no test comes first.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from fitlimits.scoring.means import Mean
from fitlimits.scoring.order import occasions, predecessors, response_before
from fitlimits.scoring.responses import Responses
from fitlimits.scoring.variance import residuals

ATTENUATION_SD = 0.1  # the prior's; sensitivity that grows fourfold takes off about that much


class State(NamedTuple):
    """What the observer's state does to one option.

    Attributes:
        shifts: Each row's estimated d, with shape (rows,).
        shared: Each row's part in the mean of d_a·d_b, with shape (rows,).
        attenuation: How much of a model's squared distance the pairs still show. The state also
            multiplies the part of μ that the model misses by 1 + d′, where d′ is the derivative in
            μ. So this is 1 + E[d′_a·d′_b], kept within ½ of 1.
        variance: The mean of d² for a shift alone, as trials on one occasion show it.
    """

    shifts: np.ndarray | float
    shared: np.ndarray
    attenuation: float
    variance: float


@dataclass(frozen=True)
class Change:
    """The correction of some responses for the observer's state and the response before.

    Attributes:
        responses: One row for each trial.
        time: Each row's time, with shape (rows,).
        guide: For two options, any probability of each row's option that the design itself gives,
            such as the rate in its class of signal. It shows a change of sensitivity.
    """

    responses: Responses
    time: np.ndarray
    guide: np.ndarray | None = None

    def shared(self, given: np.ndarray | None = None) -> np.ndarray:
        """Return each row's part in the mean over trials of Σ d_a·d_b, with shape (rows,).

        With the probabilities that a model of two options has `given`, it is what that model's
        residuals share. Without them it depends on the responses and the design alone.
        """
        responses, given = self.responses, self.guide if given is None else given
        if given is None:
            shapes = np.multiply.outer([[1], [0]], np.ones(len(responses.passes)))
            errors = {j: (responses.option == j) - responses.rates[j] for j in responses.common}
        else:
            shapes, errors = self._shapes(given), {1: residuals(responses, given)}
        total = np.zeros(len(self.time))
        for option, own in errors.items():
            total += self._state(own, shapes).shared + self._history(own, shapes[0, 0], option)
        return (2 if responses.options == 2 else 1) * total

    def correction(self, shared: np.ndarray, scale: np.ndarray | None = None) -> Mean:
        """Return what to add to a mean agreement or squared distance, to take off what is `shared`.

        `scale` is any factor that each stimulus has in that mean, with shape (stimuli,).
        """
        responses, weights = self.responses, self.responses.repeat_weights
        # Each product has two stimuli in it, so a stimulus's influence is twice its own part.
        twice = -2 * (np.ones(len(weights)) if scale is None else scale)
        values = responses.sum(shared) * twice / np.maximum(weights, 1e-300)
        by_row = responses.fixed or responses.rater is not None
        rows = responses.centred(shared) * twice[responses.stimulus] if by_row else 0
        mean = responses.mean(values, weights, np.zeros_like, rows)
        return replace(mean, value=mean.value / 2)

    def fitted(self, given: np.ndarray) -> tuple[np.ndarray, State]:
        """Return what a model of two options has `given` with a bias to repeat, and the state."""
        (before, news), variance = self._instrument, (1 - given) * given
        bias = news @ residuals(self.responses, given) / (news * before @ variance + 1e-12)
        shift = np.clip(bias * before, -0.99, 0.99)  # which keeps it a probability
        given = given + self.responses.sign * variance * shift
        return given, self._state(residuals(self.responses, given), self._shapes(given))

    def noise(self, spread: np.ndarray) -> tuple[float, float]:
        """Return the factor by which the correction raises a sum of pairs' variance, and more.

        Each set of stimuli with its own occasions has its own fit of a shift and a gain. And a
        normal state shows as the `spread` p(1 − p) of the stimuli that its set happens to hold,
        which adds the second result times the correction's square.
        """
        occasion, cell, *_ = self._occasions
        sets = np.count_nonzero(np.bincount(occasion)) * len(spread) / (cell.max() + 1)
        added = 2 * (sets - 1) / max(len(spread) - sets, 1)
        uneven = (1 - 1 / sets) * np.var(spread**2) / (np.mean(spread**2) ** 2 + 1e-30)
        return 1 + added, 3 * (added + uneven) / len(spread)

    def _state(self, errors: np.ndarray, shapes: np.ndarray) -> State:
        """Multiply each residual by what other stimuli show of the state at its fellow passes.

        That is their mean residual on the same occasion, less that over the whole session. It is
        found along each of the `shapes`, as `_shapes` gives them.
        """
        responses, stimulus = self.responses, self.responses.stimulus
        occasion, cell, near_weights, far_weights = self._occasions
        weights = (responses.repeat_weights / responses.pairs)[stimulus]
        shifts, shared, attenuation = np.zeros(len(errors)), np.zeros(len(errors)), 1.0
        shown, variances = responses.trial_weights * shapes[0, 0] ** 2, []  # where log odds show
        for by_stimulus, steepness in zip(shapes[0], shapes[1] ** 2 @ shown, strict=True):
            shape = by_stimulus[stimulus]
            along = (shape * (shape @ errors / -len(errors)) + errors) * shape  # less what lasts
            own = along if cell[-1] == len(cell) - 1 else np.bincount(cell, along)[cell]
            state = (np.bincount(occasion, along)[occasion] - own) * near_weights
            state += responses.sum(along)[stimulus] * far_weights  # as `along` adds up to 0
            products = (responses.sum(state)[stimulus] - state) * along * weights
            variances.append(along @ state / len(errors))
            shifts += shape * state
            shared += products
            # Predictions that hardly vary show a gain through much noise, so take a posterior mean.
            noise = steepness * (along @ along) * np.sqrt(2 * occasion.max()) / len(errors) ** 2
            attenuation += steepness * products.sum() / (1 + (noise / ATTENUATION_SD) ** 2)
        shifts *= np.clip(shifts @ errors / (shifts @ shifts + 1e-12), 0, 1)  # less their noise
        return State(shifts, shared, float(np.clip(attenuation, 0.5, 1.5)), variances[0])

    def _history(self, errors: np.ndarray, shape: np.ndarray, option: int) -> np.ndarray:
        """Multiply the covariance of the responses before two passes by their squared effect.

        The effect is a slope within stimuli, so that an ordered list of stimuli cannot pass for it.
        Its square comes from products of different stimuli, and so has no bias from noise.
        """
        responses, stimulus = self.responses, self.responses.stimulus
        before = response_before(responses, self._predecessors, option) * shape[stimulus]
        products = (responses.sum(before) ** 2 - responses.sum(before**2)) / responses.pairs
        centred = responses.centred(before)
        slopes = centred * responses.centred(errors) / (centred @ centred + 1e-12)
        squares = slopes * (slopes.sum() - responses.sum(slopes))[stimulus]
        return squares * (responses.repeat_weights @ products)

    def _shapes(self, given: np.ndarray) -> np.ndarray:
        """Return how a shift and a gain of the log odds move each stimulus's p, and derivatives.

        The shapes are orthonormal over the trials, in an array of (2, shapes, stimuli). Predictions
        that are all the same show no gain.
        """
        responses, weights = self.responses, self.responses.trial_weights
        p = (responses.average((given - 0.5) * responses.sign) + 0.5).clip(1e-9, 1 - 1e-9)
        shift = np.array([p * (1 - p), 1 - 2 * p])
        gain = shift * np.log(p / (1 - p)) + [[0], [1]]
        shift /= np.sqrt(weights @ shift[0] ** 2)
        gain -= shift * (weights @ (shift[0] * gain[0]))
        size = np.sqrt(weights @ gain[0] ** 2)
        return np.stack([shift, gain / size] if size > 1e-9 else [shift], axis=1)

    @cached_property
    def _instrument(self) -> tuple[np.ndarray, np.ndarray]:
        """The response before, and that less the mean of the ten before it, which a drift moves."""
        before = response_before(self.responses, self._predecessors, 1)
        order, news = np.argsort(self.time, kind="stable"), np.empty(len(before))
        news[order] = np.convolve(before[order], [1] + [-0.1] * 10)[: len(order)]
        return before, news

    @cached_property
    def _predecessors(self) -> np.ndarray:
        return predecessors(self.responses, self.time)

    @cached_property
    def _occasions(self) -> tuple[np.ndarray, ...]:
        """Each row's occasion and cell with its stimulus; 1 / others' trials then, and in all."""
        occasion, stimulus = occasions(self.responses, self.time), self.responses.stimulus
        cell = pd.factorize(occasion * len(stimulus) + stimulus)[0]
        near = np.bincount(occasion)[occasion] - np.bincount(cell)[cell]
        far = len(stimulus) - self.responses.passes[stimulus]
        return occasion, cell, *((near > 0) / np.maximum(trials, 1) for trials in (near, far))
