"""The types that every section of the config is built from."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

T = TypeVar("T")


class Section(BaseModel):
    """A mapping of the config. Its fields are the keys, with their types, ranges and defaults."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, validate_default=True, coerce_numbers_to_str=True
    )


@dataclass(frozen=True)
class Check(AfterValidator):
    """A check of a value, with the `keywords` of JSON Schema that let an editor make it too."""

    keywords: dict[str, Any] = field(compare=False)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return handler(schema) | self.keywords


def _number(value: Any) -> Any:
    """Read 1e3 as a number, which YAML and `--config` hand over as text. True is no number."""
    if isinstance(value, bool):
        raise ValueError("It must be a number")
    if isinstance(value, str) and not value.isdecimal():
        with suppress(ValueError):
            return float(value)
    return value


def _distinct(values: list[T]) -> list[T]:
    if any(value in values[:i] for i, value in enumerate(values)):
        raise ValueError("It must be a list without repeats")
    return values


def matching(pattern: str, wanted: str) -> Check:
    """Return a check that a whole text matches a regular expression, which `wanted` describes."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"It must be {wanted}")
        return text

    return Check(check, {"pattern": f"^{pattern}$"})


def one_of(names: Collection[str]) -> AfterValidator:
    """Return a check that a value is a key of a table, such as that of the kernels."""

    def check(name: str) -> str:
        if name not in names:
            raise ValueError(f"It must be one of {', '.join(names)}")
        return name

    return Check(check, {"enum": list(names)})


_DISTINCT = Check(_distinct, {"uniqueItems": True})

Name = Annotated[str, matching("[A-Za-z0-9_-]{1,80}", "up to 80 letters, digits, _ or -")]
# `--config` hands over null as text.
OrNull = Annotated[T | None, BeforeValidator(lambda value: None if value == "null" else value)]
Whole = Annotated[int, BeforeValidator(_number)]
Number = Annotated[float, BeforeValidator(_number)]
Scale = Annotated[Number, Field(ge=1e-12, le=1e12)]
Count = Annotated[Whole, Field(ge=1, le=1_000_000)]
Runs = Annotated[Whole, Field(ge=2, le=10_000)]
Passes = Annotated[Whole, Field(ge=2, le=2000)]
Dimensions = Annotated[Whole, Field(ge=1, le=16)]
Size = Annotated[Whole, Field(ge=3, le=100)]
AnyOf = Annotated[list[T], Field(max_length=20), _DISTINCT]
Several = Annotated[list[T], Field(min_length=1, max_length=20), _DISTINCT]
