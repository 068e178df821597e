"""`fitlimits reproduce`: run the packaged workflow in the current folder."""

import os
import sys

import typer

from fitlimits.pipeline.arguments import for_snakemake
from fitlimits.pipeline.locations import WORKFLOW

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def reproduce(context: typer.Context) -> None:
    """Reproduce the two papers in the current folder.

    All arguments go to Snakemake: targets such as oracle or gp first, then options such as
    --cores 2, --dry-run or --config gp.max_n=50. A config.yaml in this folder overrides the
    defaults, key by key. For Slurm, add --profile slurm.
    """
    run_workflow(list(context.args))


def run_workflow(arguments: list[str]) -> None:
    """Become Snakemake, after catching the slips that it would answer with a traceback."""
    command = [sys.executable, "-m", "snakemake", "-s", str(WORKFLOW / "Snakefile")]
    os.execv(sys.executable, [*command, *for_snakemake(arguments, packaged_profiles=True)])
