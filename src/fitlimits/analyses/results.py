"""What every analysis returns, and how it becomes JSON, a table or a figure."""

import json
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 1

Record = dict[str, Any]


class Results(list[Record]):
    """One dict for each group, exactly as `--json` prints them."""

    def __init__(self, records: Iterable[Record], draw: Callable[["Results"], "Figure"]) -> None:
        super().__init__(_plain(record | {"format_version": FORMAT_VERSION}) for record in records)
        self._draw = draw

    def to_json(self) -> str:
        """Return strict JSON, with null for what is undefined."""
        return json.dumps(self, indent=2, allow_nan=False)

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each group. Nested keys are joined with dots."""
        table = pd.DataFrame([dict(_flatten(_without_matrices(record), "")) for record in self])
        # A null in place of an interval or a mapping needs no column beside its parts.
        parents = {name.rpartition(".")[0] for name in table}
        return table.drop(columns=[n for n in table if n in parents and table[n].isna().all()])

    def warnings(self) -> list[str]:
        """Return each distinct warning once, with the groups that it concerns."""
        concerned: dict[str, list[str]] = {}
        for record in self:
            for warning in record.get("warnings", []):
                concerned.setdefault(warning, []).append(group_name(record))
        lines = []
        for warning, names in concerned.items():
            where = "every group" if len(names) == len(self) > 1 else "; ".join(names)
            lines.append(f"Warning{where and f' ({where})'}: {warning}")
        return lines

    def plot(self) -> "Figure":
        """Return the figure that `--plot` saves."""
        return self._draw(self)


def group_name(record: Record) -> str:
    """Return a group's values as text, such as "subject 3, block a"; nothing without groups."""
    return ", ".join(f"{column} {value}" for column, value in record.get("group", {}).items())


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _without_matrices(record: Record) -> Record:
    return {key: value for key, value in record.items() if key != "empirical"}


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flatten(item, f"{name}.{key}" if name else key)
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        yield name, " | ".join(value)
    elif isinstance(value, list):
        pair = ("interval" in name or name.endswith("bounds")) and not isinstance(value[0], list)
        keys = ("low", "high") if pair else range(1, len(value) + 1)
        yield from _flatten(dict(zip(keys, value, strict=True)), name)
    else:
        yield name, value
