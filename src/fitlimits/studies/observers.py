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
    linked = [replace(Model(**model), link=named(model["link"], link_from)) for model in models]
    return {
        (number, consistency): calibrate(model, consistency)
        for consistency in consistencies
        for number, model in enumerate(linked, 1)
    }
