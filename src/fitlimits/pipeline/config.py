"""Turn a merged config into checked settings, or say which key is wrong and what to do."""

import math
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from fitlimits.errors import InputError
from fitlimits.pipeline.feasibility import conflicts
from fitlimits.pipeline.locations import WORKFLOW

MAX_SHOWN = 5

_KINDS = {
    "integer": "a whole number",
    "number": "a finite number",
    "string": "text; put it in quotes",
    "boolean": "true or false",
    "array": "a list, such as [a, b]",
    "object": "a mapping, such as {key: value}",
}
_REMEDIES = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "exclusiveMinimum": "above {}",
    "exclusiveMaximum": "below {}",
    "minItems": "a list of {} or more",
    "maxItems": "a list of at most {}",
    "minLength": "at least {} character long",
    "maxLength": "at most {} characters long",
    "uniqueItems": "a list without repeats",
    "enum": "one of {}",
}


def resolve(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return `config` with every value in its proper type, or raise InputError."""
    schema = yaml.safe_load((WORKFLOW / "workflow/schemas/config.schema.yaml").read_bytes())
    problems = list(_key_problems(config, schema, ()))
    settings = _coerce(config, schema)
    problems += map(_explain, Draft202012Validator(schema).iter_errors(settings))
    problems = problems or list(conflicts(settings))
    if problems:
        lines = [f"  {problem}" for problem in problems[:MAX_SHOWN]]
        more = [f"  and {len(problems) - MAX_SHOWN} more"] if len(problems) > MAX_SHOWN else []
        raise InputError("\n".join(["The config cannot be used:", *lines, *more]))
    return settings


def _children(value: Any, schema: dict[str, Any]) -> dict[Any, dict[str, Any]]:
    """Return the schema of each entry of a list or mapping, where the schema has one."""
    if isinstance(value, list) and "items" in schema:
        return dict.fromkeys(range(len(value)), schema["items"])
    if isinstance(value, Mapping) and schema.get("type") == "object":
        if "properties" not in schema:
            return dict.fromkeys(value, schema["additionalProperties"])
        return {key: part for key, part in schema["properties"].items() if key in value}
    return {}


def _coerce(value: Any, schema: dict[str, Any]) -> Any:
    """Give each leaf its schema's type: nested `--config` values and YAML's 1e-3 arrive as text."""
    children = {key: _coerce(value[key], part) for key, part in _children(value, schema).items()}
    if isinstance(value, Mapping):
        # In the schema's order, however the config was merged.
        return {str(key): child for key, child in children.items()}
    if isinstance(value, list):
        return list(children.values()) or value
    kind = schema.get("type")
    if "verbatim" in schema or isinstance(value, bool) or not isinstance(value, str | int | float):
        return value
    if kind not in ("integer", "number"):
        return str(value)
    try:
        number = float(value)
    except (ValueError, OverflowError):
        return str(value)
    if not math.isfinite(number):
        return str(value)
    if kind == "integer" and number.is_integer():
        return int(value) if str(value).isdecimal() else int(number)
    return number


def _key_problems(value: Any, schema: dict[str, Any], path: tuple[Any, ...]) -> Iterator[str]:
    if isinstance(value, Mapping) and "properties" in schema:
        known = list(schema["properties"])
        for key in value:
            if key not in known:
                close = get_close_matches(str(key), known, n=1)
                remedy = f"Did you mean {close[0]}?" if close else f"Use one of {', '.join(known)}."
                yield f"{_name((*path, key))} is not a setting. {remedy}"
        for key in known:
            if key not in value and key not in schema.get("optional", []):
                yield f"{_name((*path, key))} is missing. Add it; docs/config.md describes it."
    for key, part in _children(value, schema).items():
        yield from _key_problems(value[key], part, (*path, key))


def _explain(error: ValidationError) -> str:
    if error.validator == "type":
        kinds = error.validator_value
        wanted = _KINDS[kinds] if isinstance(kinds, str) else " or ".join(_KINDS[k] for k in kinds)
    elif error.validator == "pattern":
        wanted = error.schema["description"]
    else:
        wanted = _REMEDIES[error.validator].format(error.validator_value)
    return f"{_name(tuple(error.absolute_path))} is {error.instance!r:.60}. It must be {wanted}."


def _name(path: tuple[Any, ...]) -> str:
    return "".join(f" (entry {p + 1})" if isinstance(p, int) else f".{p}" for p in path).lstrip(".")
