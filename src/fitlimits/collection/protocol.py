"""What one participant is shown, the steps that they answer, and which answers are valid."""

import random
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from fitlimits.errors import InputError

MAX_TEXT = 2000  # characters in a free answer
MAX_SECONDS = 30 * 86400

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_BLANK = {"Zs", "Zl", "Zp", "Cc", "Cf"}  # Unicode's spaces, line breaks and zero-width characters
_VISIBLE = ("kind", "height", "given_x", "given_y", "x")
# Another processor moves a drawn value by 0.0001, and a fit's two figures by ten times that.
_ROUNDING = 0.0005
_NOT_COMPARED = {"settings", "lengthscale", "log_likelihood"}


@dataclass(frozen=True)
class Step:
    """One answer: judgment `index` of a drawing, a ranking, or the closing questions.

    A ranking's `order` holds the curve that is shown at each position.
    """

    kind: str
    task: dict[str, Any]
    index: int = 0
    order: tuple[int, ...] = ()

    def check(self, value: Any) -> None:
        """Raise InputError unless `value` answers this step."""
        if self.kind == "drawing":
            valid = is_number(value, -self.task["height"], self.task["height"])
        elif self.kind == "ranking":
            valid = isinstance(value, list) and all(type(place) is int for place in value)
            valid = valid and sorted(value) == list(range(len(self.order)))
        else:
            valid = isinstance(value, dict) and set(value) == {"plausible", "why", "unclear"}
            if valid:
                _check_closing(**value)
        if not valid:
            raise InputError(f"This is not a valid answer to a {self.kind} step.")


def assign(stimuli: dict[str, Any], arrivals: int) -> dict[str, Any]:
    """Give newcomers the sets in turn, and each ranking's curves in an order of their own."""
    chosen = arrivals % len(stimuli["sets"])
    sizes = [len(task.get("curves", ())) for task in stimuli["sets"][chosen]]
    return {"set": chosen, "orders": [random.SystemRandom().sample(range(n), n) for n in sizes]}


def steps(stimuli: dict[str, Any], assignment: dict[str, Any]) -> list[Step]:
    """List what the participant answers, in order."""
    found = []
    for task, order in zip(stimuli["sets"][assignment["set"]], assignment["orders"], strict=True):
        if task["kind"] == "drawing":
            found += [Step("drawing", task, index) for index in range(len(task["x"]))]
        else:
            found.append(Step("ranking", task, order=tuple(order)))
    return [*found, Step("closing", task)] if task["kind"] == "ranking" else found


def visible_tasks(stimuli: dict[str, Any], assignment: dict[str, Any]) -> list[dict[str, Any]]:
    """Return all that the browser learns: no names, no hidden values, and curves by position."""
    tasks = zip(stimuli["sets"][assignment["set"]], assignment["orders"], strict=True)
    return [
        {key: task[key] for key in _VISIBLE} | {"curves": [task["curves"][i]["y"] for i in order]}
        for task, order in tasks
    ]


def same_stimuli(one: Any, other: Any) -> bool:
    """Return whether two builds hold the same tasks, points and curves, but for rounding."""
    if isinstance(one, dict) and isinstance(other, dict):
        keys = (one.keys() | other.keys()) - _NOT_COMPARED
        return all(same_stimuli(one.get(key), other.get(key)) for key in keys)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same_stimuli, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= _ROUNDING
    return one == other


def is_number(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


def _check_closing(plausible: Any, why: Any, unclear: Any) -> None:
    """Raise InputError, in words for the participant, unless these answer the closing questions."""
    if plausible not in ("yes", "no"):
        raise InputError("Please answer the first question with Yes or No.")
    for question, text in ("Briefly, why?", why), ("Did anything confuse you?", unclear):
        answer = f"Your answer to “{question}”"
        if not isinstance(text, str):
            raise InputError(f"{answer} is not text.")
        if len(text) > MAX_TEXT:
            raise InputError(f"{answer} has {len(text)} characters, and may have {MAX_TEXT}.")
        if found := _UNPRINTABLE.search(text):
            before = text[: found.start()][-20:]
            where = f"after “{before}”" if before.strip() else "at its start"
            raise InputError(
                f"{answer} has a character that cannot be stored, {where}. It may be invisible, "
                "and may have come with pasted text. Please type that part again."
            )
    if all(unicodedata.category(character) in _BLANK for character in why):
        raise InputError("Your answer to “Briefly, why?” is blank. Please write a few words.")
