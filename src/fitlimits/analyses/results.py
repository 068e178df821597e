"""What every analysis returns, and how it becomes JSON, a table or a figure."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import Field, dataclass, field, fields, is_dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
import pandas as pd

from fitlimits.intervals import Interval

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1

# How a field of a result is written, as its `metadata`. They combine with |.
LAST = {"last": True}  # after the other fields
IF_SET = {"if_set": True}  # left out while it is None
INLINE = {"inline": True}  # a mapping or dataclass whose keys stand among the other fields
JSON_ONLY = {"json_only": True}  # too large for a row of a table
# With {"of": name}, a null interval has ends for each entry of that earlier field, if it is a list.

Record = dict[str, Any]  # a result, or a part of one, as JSON holds it
Keys = tuple[str, ...]  # the way to a value inside a result
_INLINE_INTERVALS = dict[str, Interval | None]


@dataclass
class GroupResult:
    """What is known of one group. The fields that a command adds stay None if it is unusable."""

    group: dict[str, str]
    status: str = "ok"
    warnings: list[str] = field(default_factory=list, metadata=LAST)


class Results(list[Record]):
    """The list that `--json` prints, with one dict for each group.

    An analysis fills in a dataclass for each group, and passes them as `records`. They are turned
    into dicts here and not kept: tables, warnings and figures are all made from the dicts.
    `draw` takes these results and returns their figure.
    """

    def __init__(self, records: Iterable[Any], draw: Callable[[Any], "Figure"]) -> None:
        self._draw = draw
        self._intervals: set[Keys] = set()
        self._typed_intervals: set[Keys] = set()  # by their field's type, even where null
        self._json_only: set[Keys] = set()
        version = {"format_version": FORMAT_VERSION}
        super().__init__(self._plain(record, ()) | version for record in records)

    def to_json(self) -> str:
        """Return strict JSON, with null for what is undefined."""
        return json.dumps(self, indent=2, allow_nan=False)

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each group. Nested keys are joined with dots."""
        table = pd.DataFrame([dict(self._cells(record, ())) for record in self])
        # A null in place of an interval or a mapping needs no column beside parts that have values.
        parents = {name.rpartition(".")[0] for name in table.dropna(axis=1, how="all")}
        return table.drop(columns=[n for n in table if n in parents and table[n].isna().all()])

    def warnings(self) -> list[str]:
        """Return each distinct warning once, with the groups that it concerns."""
        concerned: dict[str, list[str]] = {}
        groups = {group_name(record.get("group", {})): record for record in self}
        for name, record in groups.items():
            for warning in record.get("warnings", []):
                concerned.setdefault(warning, []).append(name)
        lines = []
        for warning, names in concerned.items():
            where = "every group" if len(names) == len(groups) > 1 else "; ".join(names)
            lines.append(f"Warning{where and f' ({where})'}: {warning}")
        return lines

    def plot(self) -> "Figure":
        """Return the figure that `--plot` saves."""
        from fitlimits.plotting import legible

        return legible(self._draw(self))

    def _plain(self, value: Any, keys: Keys) -> Any:
        """Return the value as JSON holds it, and note what its types mean for a table."""
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else None
        if value is None or type(value) in (str, int, bool):
            return value
        if is_dataclass(value):
            entries: dict[str, Any] = {}
            for part, is_interval in _layout(value.__class__):
                item = getattr(value, part.name)
                if "json_only" in part.metadata:
                    self._json_only.add((*keys, part.name))
                if isinstance(estimates := entries.get(part.metadata.get("of", "")), list):
                    self._intervals |= {
                        (*keys, part.name, str(n + 1)) for n in range(len(estimates))
                    }
                if is_interval:
                    self._typed_intervals.add((*keys, part.name))
                elif part.type == _INLINE_INTERVALS:
                    self._typed_intervals |= {(*keys, name) for name in item}
                if item is not None and "inline" in part.metadata:
                    entries |= self._plain(item, keys)
                elif item is not None or not {"if_set", "inline"} & set(part.metadata):
                    entries[part.name] = self._plain(item, (*keys, part.name))
            return entries
        if isinstance(value, Interval):
            self._intervals.add(keys)
        if isinstance(value, np.ndarray | np.generic):
            return self._plain(value.tolist(), keys)
        if isinstance(value, dict):
            return {str(key): self._plain(item, (*keys, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._plain(item, (*keys, str(n))) for n, item in enumerate(value, 1)]
        return value

    def _cells(self, value: Any, keys: Keys) -> Iterator[tuple[str, Any]]:
        if isinstance(value, list) and keys in self._intervals:
            value = dict(zip(Interval._fields, value, strict=True))
        elif isinstance(value, list):
            texts = all(isinstance(item, str) for item in value)
            value = " | ".join(value) if texts else dict(enumerate(value, 1))
        if keys not in self._json_only and isinstance(value, dict):
            for key, item in value.items():
                yield from self._cells(item, (*keys, str(key)))
        elif keys not in self._json_only:
            yield ".".join(keys), value
        if (
            value is None and keys in self._typed_intervals
        ):  # its ends are columns whatever the data
            for inner in sorted(k for k in self._intervals if k[: len(keys)] == keys) or [keys]:
                yield from ((".".join([*inner, end]), None) for end in Interval._fields)


@cache
def _layout(kind: type) -> list[tuple[Field[Any], bool]]:
    """Return a dataclass's fields in the order of output, and whether each may hold an interval."""
    parts = sorted(fields(kind), key=lambda part: "last" in part.metadata)
    return [(part, Interval in get_args(part.type)) for part in parts]


def group_name(group: dict[str, str]) -> str:
    """Return a group's values as text, such as "subject 3, block a"; nothing without groups."""
    return ", ".join(f"{column} {value}" for column, value in group.items())
