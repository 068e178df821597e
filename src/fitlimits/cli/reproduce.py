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
            name, equals, value = argument.partition("=")
            checked.append(name + equals + _checked(name, value) if equals else argument)
            flag = "" if equals else argument
        else:
            checked.append(_checked(flag, argument))
            flag = "" if flag == "--profile" else flag  # the others take several values
    snakefile = str(WORKFLOW / "Snakefile")
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", "-s", snakefile, *checked])


def _checked(flag: str, value: str) -> str:
    if flag == "--profile":
        return _own_or(WORKFLOW / "profiles" / value.removeprefix("profiles/"), value)
    if flag in ("--configfile", "--configfiles"):
        value = _own_or(WORKFLOW / value, value)
        if not Path(value).is_file():
            raise InputError(f"There is no file {value!r}. Put targets before {flag}.")
    if flag in ("--config", "-C") and not re.match(r"[\w-]+=", value):
        raise InputError(
            f"--config cannot take {value!r}. Write seed=2 or 'gp={{max_n: 50}}', "
            "and put targets before it."
        )
    return value


def _own_or(packaged: Path, name: str) -> str:
    """Prefer the user's file or folder to the package's."""
    return str(packaged) if packaged.exists() and not Path(name).exists() else name
