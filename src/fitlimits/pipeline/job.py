"""A script's side of a run: its settings and inputs, and outputs that appear whole or never."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from fitlimits.errors import InputError


@dataclass(frozen=True)
class Job:
    """`inputs` follow the settings file. `outputs` are drafts, in the rule's order."""

    results: Path
    settings: dict[str, Any]
    inputs: list[Path]
    outputs: list[Path]

    @property
    def span(self) -> range:
        """Return the replicates of a chunk, whose output is named FIRST-LAST."""
        first, last = map(int, self.outputs[0].stem.split("-"))
        return range(first, last + 1)

    def input(self, name: str) -> Path:
        """Return a declared input by its path under the results folder."""
        return self.inputs[self.inputs.index(self.results / name)]

    def table(self, name: str) -> pd.DataFrame:
        """Read a declared CSV input."""
        return read_result(self.input(name))

    def joined_inputs(self) -> pd.DataFrame:
        """Read all inputs as one table."""
        return pd.concat(map(read_result, self.inputs), ignore_index=True)

    def write_tables(self, *tables: pd.DataFrame) -> None:
        """Write tables as CSV to the first outputs."""
        for table, path in zip(tables, self.outputs, strict=False):
            table.to_csv(path, index=False)


def read_result(path: Path) -> pd.DataFrame:
    """Read one of the workflow's own CSV files, to the last bit."""
    return pd.read_csv(path, float_precision="round_trip")


@contextmanager
def current_job() -> Iterator[Job]:
    """Describe the job from the command line, and publish its outputs if the block succeeds."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--input", nargs="+", type=Path, required=True)
    parser.add_argument("--output", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    settings_file, *inputs = arguments.input
    results = settings_file.parents[1]
    (results / ".drafts").mkdir(exist_ok=True)
    with TemporaryDirectory(dir=results / ".drafts") as folder:
        drafts = [Path(folder, output.name) for output in arguments.output]
        try:
            yield Job(results, json.loads(settings_file.read_bytes())["settings"], inputs, drafts)
        except InputError as error:
            sys.exit(f"Error: {error}")
        for draft, output in zip(drafts, arguments.output, strict=True):
            draft.replace(output)
