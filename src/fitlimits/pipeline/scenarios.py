"""Turn a scenario of the config into cells, or refuse it by name."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod
from operator import getitem
from typing import Any

from fitlimits.errors import InputError
from fitlimits.pipeline.config import resolve
from fitlimits.studies.catalogue import DEFAULT, EXTENSIONS
from fitlimits.studies.cell import Cell
from fitlimits.studies.estimators.settings import check_bounds
from fitlimits.studies.gp import settings as gp
from fitlimits.studies.oracle import settings as oracle
from fitlimits.studies.own_functions import public

MAX_CELLS = 1000
SECTIONS = ("seed", "oracle", "gp", "extensions")  # all that a verdict depends on

Config = dict[str, Any]


def scenario_cells(config: Config, name: str) -> list[Cell]:
    """Return a labelled cell for each combination, with each key's values in rising order."""
    scenario = config["scenarios"][name]
    study, vary = scenario["study"], scenario["vary"]
    if (count := prod(map(len, vary.values()))) > MAX_CELLS:
        raise InputError(f"scenarios.{name} has {count:,} cells; the limit is {MAX_CELLS:,}.")
    if both := sorted(set(vary) & set(scenario["set"])):
        raise InputError(f"scenarios.{name} has {both[0]} under both set and vary. Keep one.")
    cells: dict[tuple[Any, ...], Cell] = {}
    for combination in product(*vary.values()):
        values = dict(zip(vary, combination, strict=True))
        try:
            own = _cell_config(config, name, values)
            cell = _cell(study, own)
        except InputError as error:
            where = "".join(f", {key} {value}" for key, value in values.items())
            problem = str(error).removeprefix("The config cannot be used:")
            raise InputError(f"scenarios.{name}{where} cannot be run: {problem}") from None
        labels = {key: _label(key, public(_value(own, _path(study, key)))) for key in vary}
        place = tuple((isinstance(label, str), label) for label in labels.values())
        if place in cells:
            raise InputError(f"scenarios.{name}.vary lists a value twice, so {labels} repeats.")
        # Cells are cut into chunks by their work, unless the scenario itself asks for a size.
        asked = study != "claims" and "chunk_size" in values | scenario["set"]
        cells[place] = replace(
            cell, labels=labels, chunk_size=own[study]["chunk_size"] if asked else None
        )
    return [cells[place] for place in sorted(cells)]


def _cell_config(config: Config, name: str, values: dict[str, Any]) -> Config:
    """Return the checked config under a scenario's `set` and these further values."""
    scenario = config["scenarios"][name]
    own = deepcopy({key: config[key] for key in (*SECTIONS, "results_dir")})
    changes = [(_path(scenario["study"], k), v) for k, v in (scenario["set"] | values).items()]
    for path, value in sorted(changes, key=lambda change: _of_observers(change[0])):
        if not _of_observers(path):
            _assign(own, path, value)
        elif isinstance(own["oracle"], dict) and isinstance(own["oracle"]["models"], list):
            own["oracle"]["models"] = [
                model | {path[1]: value} if isinstance(model, dict) else model
                for model in own["oracle"]["models"]
            ]
    own = resolve(own)
    if scenario["study"] == "gp" and own["gp"]["diagnostics"] != config["gp"]["diagnostics"]:
        raise InputError("diagnostics has no effect on the study's summary.")
    for study in set(EXTENSIONS) - set(DEFAULT):
        if own["extensions"][study] != config["extensions"][study]:
            raise InputError(f"extensions.{study} has no effect on any claim.")
    return own


def _path(study: str, key: str) -> list[str]:
    """Return where a scenario's key is in the config. Those of `claims` name their section."""
    path = key.split(".")
    if study == "claims" and path[0] not in SECTIONS:
        raise InputError(f"{key} must be seed, or start with oracle., gp. or extensions.")
    return path if study == "claims" or key == "seed" else [study, *path]


def _of_observers(path: list[str]) -> bool:
    """Return whether a key is an observer's, which a scenario sets in each of `oracle.models`."""
    return len(path) == 2 and path[0] == "oracle" and path[1] in oracle.Observer.model_fields


def _value(config: Config, path: list[str]) -> Any:
    """Return the value of a scenario's key in a cell's config."""
    if _of_observers(path):
        return config["oracle"]["models"][0][path[1]]
    return reduce(getitem, path, config)


def _assign(section: dict[str, Any], path: list[str], value: Any) -> None:
    """Set a value. Mappings merge, and one item stands for a list of one."""
    key, *deeper = path
    old = section.get(key)
    if isinstance(old, dict) and (deeper or isinstance(value, dict)):
        for inner, item in [(deeper, value)] if deeper else [([k], v) for k, v in value.items()]:
            _assign(old, inner, item)
    elif (
        (isinstance(old, list) or key == "sizes")
        and not deeper
        and not isinstance(value, list | None)
    ):
        section[key] = [value]
    else:
        section[".".join(map(str, path))] = value


def _label(key: str, value: Any) -> Any:
    """Return a setting as one cell of a table."""
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return value[0] if len(value) == 1 else " ".join(map(str, value)) or "none"
    if value is None:
        return "every" if key.endswith("sizes") else "same"
    return json.dumps(value) if isinstance(value, dict | list) else value


def _cell(study: str, config: Config) -> Cell:
    if study != "claims":
        return {"gp": gp, "oracle": oracle}[study].scenario_cell(config)
    check_bounds(config)
    return Cell("claims", {key: config[key] for key in SECTIONS})
