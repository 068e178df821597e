"""`fitlimits reproduce`: run the packaged workflow in the current folder."""

import os
import re
import sys
from pathlib import Path

import typer

from fitlimits.errors import InputError
from fitlimits.pipeline.locations import WORKFLOW

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}


def reproduce(context: typer.Context) -> None:
    """Run the workflow in the current folder. Further arguments go to Snakemake.

    A config.yaml in this folder overrides the defaults, key by key. For Slurm, add --profile slurm.
    """
    run_workflow(list(context.args))


def run_workflow(arguments: list[str]) -> None:
    """Become Snakemake, after catching the slips that it would answer with a traceback."""
    flag, checked = "", []
    for argument in arguments:
        if argument.startswith("-"):
            flag = argument
        elif flag == "--profile":
            packaged = WORKFLOW / "profiles" / argument.removeprefix("profiles/")
            argument = _own_or(packaged, argument)
            flag = ""
        elif flag in ("--configfile", "--configfiles"):
            argument = _own_or(WORKFLOW / argument, argument)
            if not Path(argument).is_file():
                raise InputError(f"There is no file {argument!r}. Put targets before {flag}.")
        elif flag in ("--config", "-C") and not re.match(r"[\w-]+=", argument):
            raise InputError(
                f"--config cannot take {argument!r}. Write seed=2 or 'gp={{max_n: 50}}', "
                "and put targets before it."
            )
        checked.append(argument)
    snakefile = str(WORKFLOW / "Snakefile")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "-s", snakefile, *checked])


def _own_or(packaged: Path, name: str) -> str:
    """Prefer the user's file or folder to the package's."""
    return str(packaged) if packaged.exists() and not Path(name).exists() else name
