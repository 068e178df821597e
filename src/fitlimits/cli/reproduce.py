"""`fitlimits reproduce`: run the packaged workflow in the current folder."""

import os
import sys
from pathlib import Path

import typer

from fitlimits.pipeline.locations import WORKFLOW

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def reproduce(context: typer.Context) -> None:
    """Run the workflow in the current folder. Further arguments go to Snakemake.

    A config.yaml in this folder overrides the defaults, key by key. For Slurm, add --profile slurm.
    """
    run_workflow(list(context.args))


def run_workflow(arguments: list[str]) -> None:
    """Become Snakemake. A --profile that is not a folder here may be one of the package's."""
    for index, argument in enumerate(arguments[:-1]):
        packaged = WORKFLOW / "profiles" / arguments[index + 1].removeprefix("profiles/")
        mine = Path(arguments[index + 1]).exists()
        if argument == "--profile" and packaged.is_dir() and not mine:
            arguments[index + 1] = str(packaged)
    snakefile = str(WORKFLOW / "Snakefile")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "-s", snakefile, *arguments])
