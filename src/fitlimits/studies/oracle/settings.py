"""The section `oracle` of the config. The defaults are the paper's."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from fitlimits.errors import InputError
from fitlimits.oracle.links import LINKS, link_from
from fitlimits.oracle.targets import Model
from fitlimits.settings import Count, Number, Passes, Section, Several, Whole
from fitlimits.studies.cell import Cell
from fitlimits.studies.own_functions import built_in_or_own, is_own

MAX_RUNS = 2_000_000  # over all conditions; keeps a job under 1 GB
MAX_SAVED_TRIALS = 200_000_000  # about 2 GB of Parquet

AboveHalf = Annotated[Number, Field(gt=0.5, lt=1)]


class Observer(Section):
    link: Annotated[str, built_in_or_own(LINKS, link_from)]
    accuracy: AboveHalf = 0.75
    lapse: Number = Field(default=0, ge=0, lt=1)
    positive_rate: Number = Field(default=0.5, gt=0, lt=1)
    sd_ratio: Number = Field(default=1, ge=0.1, le=10)


class Settings(Section):
    runs: Whole = Field(default=50, ge=1, le=100_000)
    consistencies: Several[AboveHalf] = [0.65, 0.75, 0.9]
    single_trials: Whole = Field(default=1200, ge=0, le=1_000_000)
    repeated_stimuli: Count = 400
    passes: Passes = 2
    models: Annotated[list[Observer], Field(min_length=1, max_length=20)] = [
        Observer(link="logistic"),
        Observer(link="cubic"),
        Observer(link="logistic", lapse=0.02),
        Observer(link="probit"),
        Observer(link="logistic", accuracy=0.69),
        Observer(link="logistic", positive_rate=0.55),
    ]
    chunk_size: Count = 25

    @model_validator(mode="after")
    def _possible(self) -> Self:
        for number, model in enumerate(self.models, 1):
            try:
                _check_reach(model.model_dump(), self.consistencies)
            except InputError as error:
                raise ValueError(
                    f"oracle.consistencies with oracle.models (entry {number}): {error}"
                ) from None
        if self.runs * len(self.models) * len(self.consistencies) > MAX_RUNS:
            raise ValueError(f"oracle.runs gives over {MAX_RUNS:,} runs in all. Lower it")
        return self


def _check_reach(model: dict[str, Any], consistencies: list[float]) -> None:
    """A formula gives the reach of the built-in links. That of any other has to be found."""
    for consistency in consistencies:
        Model(**model).check_reachable(consistency)
    if is_own(model["link"]):
        from fitlimits.studies.observers import calibrate_all  # which is slow to import

        calibrate_all([model], consistencies)


def design_of(config: dict[str, Any]) -> dict[str, int]:
    """Return the fields of the study's Design."""
    return {key: config["oracle"][key] for key in ("single_trials", "repeated_stimuli", "passes")}


def saved_runs(config: dict[str, Any]) -> int:
    """Return the runs in oracle/trials.parquet, or raise InputError if that would be too large."""
    own = config["oracle"]
    each = own["single_trials"] + own["repeated_stimuli"] * own["passes"]
    if each * own["runs"] * len(own["models"]) * len(own["consistencies"]) > MAX_SAVED_TRIALS:
        raise InputError(
            f"datasets would save over {MAX_SAVED_TRIALS:,} trials. Lower oracle.runs."
        )
    return own["runs"]


def observer_names(config: dict[str, Any]) -> list[str]:
    """Name each observer by its number, its link and what else sets it apart."""
    return [f"{n}. {_described(model)}" for n, model in enumerate(config["oracle"]["models"], 1)]


def models_in_words(labels: Iterable[str]) -> dict[str, str]:
    """Name each value of `models` that a scenario varies, which its table holds as JSON.

    A name lists the observers that are not the same in all values. No two names are alike.
    """
    lists = {label: list(enumerate(json.loads(label), 1)) for label in labels}
    names = {}
    for label, models in lists.items():
        own = [pair for pair in models if not all(pair in other for other in lists.values())]
        words = [f"{n}. " * (len(models) > 1) + _described(model) for n, model in own or models]
        names[label] = "; ".join(words)
    if len(set(names.values())) < len(names):  # such as functions of one name in two files
        return {label: f"Set {n}: {name}" for n, (label, name) in enumerate(names.items(), 1)}
    return names


def _described(model: dict[str, Any]) -> str:
    traits = {
        "lapse": f"{100 * model['lapse']:g}% lapses",
        "accuracy": f"{100 * model['accuracy']:g}% correct",
        "positive_rate": f"{100 * model['positive_rate']:g}% yes",
        "sd_ratio": f"sd ratio {model['sd_ratio']:g}",
    }
    own = [text for key, text in traits.items() if model[key] != Observer.model_fields[key].default]
    return ", ".join([model["link"].rpartition(":")[2].replace("_", " ").capitalize(), *own])


def scenario_cell(config: dict[str, Any]) -> Cell:
    """Return the cell whose table is oracle/summary.csv under this config."""
    own, design = config["oracle"], design_of(config)
    settings = {key: own[key] for key in ("models", "consistencies")}
    each = 3e-3 + 1e-7 * (own["single_trials"] + own["repeated_stimuli"]) + 1e-4 * own["passes"]
    seconds = each * own["runs"] * len(own["models"]) * len(own["consistencies"])
    return Cell(
        "oracle", settings | {"design": design, "seed": config["seed"]}, seconds, own["runs"]
    )
