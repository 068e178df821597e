"""`fitlimits reproduce`: run the packaged workflow in the current folder."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import typer
import yaml

from fitlimits.errors import InputError
from fitlimits.pipeline.config_files import has_settings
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
    os.execv(sys.executable, [*command, *for_snakemake(arguments)])


def for_snakemake(arguments: list[str]) -> list[str]:
    """Return the arguments in a form that Snakemake accepts."""
    flag, checked = "", []
    for argument in arguments:
        if argument.startswith("-"):
            name, equals, value = argument.partition("=")
            checked.append(name + equals + _checked(name, value) if equals else argument)
            flag = "" if equals else argument
        else:
            checked.append(_checked(flag, argument))
            flag = "" if flag == "--profile" else flag  # the others take several values
    return checked


def _checked(flag: str, value: str) -> str:
    if flag == "--profile":
        return _own_or(WORKFLOW / "profiles" / value.removeprefix("profiles/"), value)
    if flag in ("--configfile", "--configfiles"):
        path = Path(_own_or(WORKFLOW / value, value))
        if not path.is_file():
            raise InputError(f"There is no file {value!r}. Put targets before {flag}.")
        # Snakemake refuses a file of comments alone, so one that changes nothing stands in.
        return str(path if has_settings(path) else WORKFLOW / "workflow/no_changes.yaml")
    return _nested(value) if flag in ("--config", "-C") else value


def _nested(setting: str) -> str:
    """Turn gp.max_n=50, which Snakemake refuses, into gp={"max_n": "50"}."""
    if not re.match(r"[a-zA-Z_][\w-]*\w(\.[\w-]+)*=", setting):
        raise InputError(
            f"--config cannot take {setting!r}. Write seed=2 or gp.max_n=50, "
            "and put targets before it."
        )
    name, _, text = setting.partition("=")
    section, *keys = name.split(".")
    if not keys:
        return setting
    value: object = text
    if text.startswith(("[", "{", "'", '"')):
        with suppress(yaml.YAMLError):  # then the config's check says what the key needs
            value = yaml.load(text, yaml.BaseLoader)
    for key in reversed(keys):
        value = {key: value}
    return f"{section}={json.dumps(value, ensure_ascii=False)}"


def _own_or(packaged: Path, name: str) -> str:
    """Prefer the user's file or folder to the package's."""
    return str(packaged) if packaged.exists() and not Path(name).exists() else name
