"""The observers that the config's `oracle.models` describe."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fitlimits.oracle.calibration import calibrate
from fitlimits.oracle.links import link_from
from fitlimits.oracle.observers import Observer
from fitlimits.oracle.targets import Model
from fitlimits.studies.own_functions import named


def calibrate_all(
    models: Sequence[dict[str, Any]], consistencies: Sequence[float]
) -> dict[tuple[int, float], Observer]:
    """Return a calibrated observer for each pair of a model's number (from 1) and a consistency.

    Each of `models` holds the fields of a `Model`, whose link may be FILE.py:NAME.
    """
    return {
        (number, consistency): calibrate(_linked(model), consistency)
        for consistency in consistencies
        for number, model in enumerate(models, 1)
    }


def _linked(model: dict[str, Any]) -> Model:
    """Return the `Model` with these fields, with a link that is named as FILE.py:NAME loaded."""
    return replace(Model(**model), link=named(model["link"], link_from))
