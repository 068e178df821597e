"""The whole config as one type, and messages that say which key is wrong and what to do."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from fitlimits.analyses.commands import OwnData
from fitlimits.collection.settings import Settings as Experiment
from fitlimits.errors import InputError
from fitlimits.settings import Name, Section, Whole, matching, one_of
from fitlimits.studies.catalogue import EXTENSIONS, PAPERS

MAX_SHOWN = 5

_WANTED = {
    "int": "a whole number",
    "float": "a finite number",
    "finite": "a finite number",
    "string_type": "text; put it in quotes",
    "list": "a list, such as [a, b]",
    "model": "a mapping, such as {{key: value}}",
    "dict": "a mapping, such as {{key: value}}",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "greater": "above {gt}",
    "less": "below {lt}",
    "too_short": "a list of {min_length} or more",
    "too_long": "a list of at most {max_length}",
}


def _results_folder(name: str) -> str:
    if not name or re.search(r"[{}\n\0]|<\w+>", name):
        raise ValueError(
            "It must be a path without {braces} or <brackets>, which Snakemake fills in"
        )
    try:
        folder = Path(name).expanduser().absolute()
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        usable = nearest.is_dir() and os.access(nearest, os.W_OK) and not folder.is_file()
    except (RuntimeError, OSError):  # no such user, or too long a name
        usable = False
    if not usable or not Path(Path(name).parts[0] if name[0] == "~" else ".").expanduser().is_dir():
        raise ValueError("It must name a folder that can be made and written to")
    return name


def _sections(studies: tuple[str, ...]) -> dict[str, Any]:
    types = {name: import_module(f"fitlimits.studies.{name}.settings").Settings for name in studies}
    return {name: (section, {}) for name, section in types.items()}


class Scenario(Section):
    """A grid: every combination of the values under `vary`, with those under `set`."""

    study: Annotated[str, one_of(("gp", "oracle", "claims"))]
    set: dict[str, Any] = {}
    vary: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}


class Paper(Section):
    prefix: Annotated[str, matching("[A-Za-z]{0,40}", "up to 40 letters from A to Z")] = ""


WholeConfig = create_model(
    "Config",
    __base__=Section,
    format_version=(Whole, Field(default=1, ge=1, le=1)),
    seed=(Whole, Field(default=1, ge=0)),
    results_dir=(Annotated[str, AfterValidator(_results_folder)], "results"),
    **_sections(PAPERS),
    experiment=(Experiment, {}),
    extensions=(create_model("Extensions", __base__=Section, **_sections(EXTENSIONS)), {}),
    scenarios=(dict[Name, Scenario], {}),
    paper=(Paper, {}),
    own_data=(OwnData, {}),
    custom=(Any, Field(default=None, exclude=True)),  # for users' own rules
)


def resolve(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return `config` with defaults filled in and each value in its type, or raise InputError."""
    try:
        checked: Any = WholeConfig.model_validate(config)
    except ValidationError as error:
        problems = list(dict.fromkeys(map(_explain, error.errors())))
        more = [f"and {len(problems) - MAX_SHOWN} more"] if len(problems) > MAX_SHOWN else []
        lines = ["The config cannot be used:", *problems[:MAX_SHOWN], *more]
        raise InputError("\n  ".join(lines)) from None
    own = checked.own_data.model_dump(exclude_unset=True)  # the commands have their own defaults
    return checked.model_dump() | {"own_data": {name: {} for name in OwnData.model_fields} | own}


def _explain(error: ErrorDetails) -> str:
    place, kind = error["loc"], error["type"]
    key = "".join(f" (entry {p + 1})" if isinstance(p, int) else f".{p}" for p in place)
    key = key[1:].removesuffix(".[key]")
    if kind == "missing":
        return f"{key} is missing. Add it; docs/config.md describes it."
    if kind == "extra_forbidden":
        known = _keys_at(place[:-1])
        close = get_close_matches(str(place[-1]), known, n=1)
        remedy = f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(known)}."
        return f"{key} is not a setting. {remedy}"
    remedy = error["msg"].removeprefix("Value error, ").rstrip(".")
    if kind == "value_error" and isinstance(error["input"], Mapping):  # about several keys
        return f"{remedy}." if remedy.startswith(key) else f"{key}: {remedy}."
    if wanted := _WANTED.get(kind) or _WANTED.get(kind.partition("_")[0]):
        remedy = f"It must be {wanted.format(**error.get('ctx', {}))}"
    shown = error["input"] if kind.startswith(("greater", "less")) else repr(error["input"])
    return f"{key} is {shown!s:.60}. {remedy}."


def _keys_at(place: tuple[int | str, ...]) -> list[str]:
    """Return the keys of the section at this place in the config."""
    section: Any = WholeConfig
    for part in place:
        fields = getattr(section, "model_fields", None)
        section = fields[part].annotation if fields else get_args(section)[-1]
    return list(section.model_fields)
