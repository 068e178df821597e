"""The JSON Schema with which an editor completes and checks a config. `make schema` writes it.

Types, ranges and defaults come from the pydantic models. Descriptions come from the manual's tables
of keys, and from the commands' help.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from fitlimits.analyses.commands import Files, OwnData
from fitlimits.analyses.options import options_of
from fitlimits.pipeline.config import WholeConfig
from fitlimits.pipeline.locations import WORKFLOW
from fitlimits.pipeline.scenarios import SECTIONS
from fitlimits.writing import whole_file

SCHEMA = WORKFLOW / "workflow" / "schemas" / "config.schema.json"

Schema = dict[str, Any]

# Pydantic keeps its own names for a range that follows a validator.
_RANGES = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


class _Generator(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> Schema:
        """The config takes a number for text, such as the label 1, unless the field is strict."""
        lax = {} if schema.get("strict") else {"type": ["string", "number"]}
        return super().str_schema(schema) | lax

    def dict_schema(self, schema: Any) -> Schema:
        """Refuse a name that does not match, which `patternProperties` would let pass unchecked."""
        own = super().dict_schema(schema)
        for pattern, values in own.pop("patternProperties", {}).items():
            own |= {"propertyNames": {"pattern": pattern}, "additionalProperties": values}
        return own


def config_schema() -> Schema:
    """Return the schema of a config file, in draft 7, which editors support best."""
    generated = WholeConfig.model_json_schema(schema_generator=_Generator)
    models, descriptions = generated.pop("$defs"), _descriptions()

    def tidy(node: Schema, key: str) -> Schema:
        """Return the schema of a dotted key, with its models written out and its keys described."""
        node = models.get(node.get("$ref", "").rpartition("/")[2], {}) | node
        dropped = ["$ref", "title", "description"] + ["default"] * ("properties" in node)
        own = {_RANGES.get(word, word): node[word] for word in node if word not in dropped}
        for word in "items", "additionalProperties":
            if isinstance(own.get(word), dict):
                own[word] = tidy(own[word], f"{key}[]")
        if "anyOf" in own:
            own["anyOf"] = [tidy(option, key) for option in own["anyOf"]]
        if "prefixItems" in own:
            own["items"] = [tidy(item, f"{key}[]") for item in own.pop("prefixItems")]
        if "properties" in own:
            keys = {name: f"{key}.{name}".lstrip(".") for name in own["properties"]}
            own["properties"] = {
                name: tidy(child, keys[name]) | descriptions.get(keys[name], {})
                for name, child in own["properties"].items()
            }
        return own

    schema = tidy(generated, "")
    scenario = schema["properties"]["scenarios"]["additionalProperties"]
    studies = scenario["properties"]["study"]["enum"]
    scenario["allOf"] = [_scenario_keys(schema, study) for study in studies]
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema}


def _scenario_keys(schema: Schema, study: str) -> Schema:
    """Return the rule that `set` and `vary` of a scenario of this study take that study's keys."""
    sections = SECTIONS if study == "claims" else ("seed", study)
    values = {
        key.removeprefix(f"{study}."): value
        for name in sections
        for key, value in _settable(schema["properties"][name], name, f"#/properties/{name}")
        if key != study
    }
    lists = {key: {"items": value} for key, value in values.items()}
    keys = {
        name: {"properties": own, "additionalProperties": False}
        for name, own in [("set", values), ("vary", lists)]
    }
    return {"if": {"properties": {"study": {"const": study}}}, "then": {"properties": keys}}


def _settable(node: Schema, key: str, place: str) -> Iterator[tuple[str, Schema]]:
    """Yield a dotted key and those under it, each with a reference to its `place` in the schema."""
    # One item stands for a list of one.
    options = {f"{place}/anyOf/{n}": option for n, option in enumerate(node.get("anyOf", ()))}
    items = [f"{at}/items" for at, own in ({place: node} | options).items() if "items" in own]
    yield key, {"anyOf": [{"$ref": at} for at in (place, *items)]} if items else {"$ref": place}
    for name, child in node.get("properties", {}).items():
        yield from _settable(child, f"{key}.{name}", f"{place}/properties/{name}")
    if key == "oracle.models":
        for name in node["items"]["properties"]:
            yield f"oracle.{name}", {"$ref": f"{place}/items/properties/{name}"}


def _descriptions() -> dict[str, Schema]:
    """Return the `description` of each dotted key, in which [] stands for any entry."""
    texts: dict[str, str] = {}
    for page, prefix in ("config.md", ""), ("scenarios.md", "scenarios[]."):
        manual = (WORKFLOW / "docs" / page).read_text("utf-8")
        for keys, meaning in re.findall(r"^\| (`.+?`) \| (.+) \|$", manual, re.MULTILINE):
            plain = re.sub(r"\[([^]]+)\]\([^)]+\)", r"\1", meaning).replace("`", "")
            texts |= {prefix + key: plain for key in re.findall("`(.+?)`", keys)}
    for command in OwnData.model_fields:
        options = Files.described() | options_of(command).described()
        texts |= {f"own_data.{command}[].{name}": option.help for name, option in options.items()}
    return {key: {"description": text} for key, text in texts.items()}


if __name__ == "__main__":
    with whole_file(SCHEMA) as draft:
        draft.write_text(json.dumps(config_schema(), indent=1, ensure_ascii=False) + "\n", "utf-8")
