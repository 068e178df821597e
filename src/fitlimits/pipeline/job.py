"""Run one step of a script: it gets its files by name, and its outputs appear whole or never."""

import gc
import json
import runpy
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitlimits.errors import InputError
from fitlimits.pipeline.locations import SCRIPTS
from fitlimits.writing import whole_file

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Job:
    """What a step is told. The names are those in its rule, and `outputs` are drafts.

    `stamp` is a hash of the step's code and of the versions of the numerical libraries.
    """

    results: Path
    settings: dict[str, Any]
    stamp: str
    wildcards: dict[str, str]
    inputs: dict[str, list[Path]]
    outputs: dict[str, list[Path]]

    @property
    def chunk(self) -> range:
        """Return the replicates from the wildcard `first` to `last`."""
        return range(int(self.wildcards["first"]), int(self.wildcards["last"]) + 1)

    def input(self, name: str) -> Path:
        (path,) = self.inputs[name]
        return path

    def output(self, name: str) -> Path:
        (path,) = self.outputs[name]
        return path

    def table(self, name: str) -> "pd.DataFrame":
        """Read a named CSV input."""
        return read_result(self.input(name))

    def result(self, path: str) -> "pd.DataFrame":
        """Read one of the input `tables`, by its path under the results folder."""
        if self.results / path not in self.inputs["tables"]:
            raise KeyError(f"{path} is not an input of this job")
        return read_result(self.results / path)

    def write(self, **tables: "pd.DataFrame") -> None:
        """Write each table, as CSV, to the output of its name."""
        for name, table in tables.items():
            table.to_csv(self.output(name), index=False)


def read_result(path: Path) -> "pd.DataFrame":
    """Read one of the workflow's own CSV files."""
    import pandas as pd

    return pd.read_csv(path)


def steps(script: str) -> dict[str, Any]:
    """Return the functions of scripts/SCRIPT.py."""
    return runpy.run_path(str(SCRIPTS / f"{script}.py"))


def summarised(study: str, settings: dict[str, Any], rows: "pd.DataFrame") -> "pd.DataFrame":
    """Return a cell's table: its rows, through the script's `cell_summary` if it has one."""
    summarise = steps(study).get("cell_summary")
    return summarise(settings, rows) if summarise else rows


def main(arguments: list[str]) -> None:
    """Run the job that `run.arguments` has described, as words of the form KIND:NAME=VALUE."""
    named: dict[str, dict[str, list[str]]] = {"input": {}, "output": {}, "wildcard": {}}
    for argument in arguments:
        key, _, value = argument.partition("=")
        kind, _, name = key.partition(":")
        named[kind].setdefault(name, []).append(value)
    inputs = {name: list(map(Path, paths)) for name, paths in named["input"].items()}
    wildcards = {name: value for name, (value,) in named["wildcard"].items()}
    (settings_file,) = inputs.pop("settings")
    results, told = settings_file.parents[1], json.loads(settings_file.read_bytes())
    script, step, *_ = settings_file.stem.split(".")
    drafts = results / ".drafts"
    drafts.mkdir(exist_ok=True)
    with ExitStack() as stack:
        outputs = {
            name: [stack.enter_context(whole_file(Path(path), drafts)) for path in paths]
            for name, paths in named["output"].items()
        }
        steps(script)[step](
            Job(results, told["settings"], told["stamp"], wildcards, inputs, outputs)
        )


if __name__ == "__main__":
    # Most jobs are short, and would spend a fifth of their time searching libraries for garbage.
    gc.set_threshold(50_000)
    try:
        main(sys.argv[1:])
    except InputError as error:
        sys.exit(f"Error: {error}")
    gc.freeze()
