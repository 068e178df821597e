"""Mend a command line that Snakemake would answer with a traceback before the workflow starts."""

import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

import yaml

from fitlimits.errors import InputError, or_stop
from fitlimits.pipeline.config_files import has_settings
from fitlimits.pipeline.locations import WORKFLOW


def restart_if_mended() -> None:
    """Start Snakemake again if its arguments need mending. The default profile calls this."""
    program, *arguments = sys.argv
    if "snakemake" not in (Path(program).name, Path(program).parent.name):
        return  # another program is calling Snakemake, and these are that program's arguments
    if (mended := or_stop(for_snakemake, arguments)) != arguments:
        os.execv(sys.executable, [sys.executable, "-m", "snakemake", *mended])


def for_snakemake(arguments: list[str], packaged_profiles: bool = False) -> list[str]:
    """Return the arguments in a form that Snakemake accepts, and the same ones if they are so."""

    def mend(flag: str, value: str) -> str:
        if flag == "--profile" and packaged_profiles:
            return _own_or(WORKFLOW / "profiles" / value.removeprefix("profiles/"), value)
        if flag in ("--configfile", "--configfiles"):
            return _config_file(_own_or(WORKFLOW / value, value))
        return _nested(value) if flag in ("--config", "-C") else value

    flag, checked = "", []
    for argument in arguments:
        if argument.startswith("-"):
            name, equals, value = argument.partition("=")
            checked.append(name + equals + mend(name, value) if equals else argument)
            flag = "" if equals else argument
        else:
            checked.append(mend(flag, argument))
            flag = "" if flag == "--profile" else flag  # the others take several values
    return checked


def _config_file(name: str) -> str:
    """Snakemake refuses a file of comments alone, so one that changes nothing stands in."""
    if not Path(name).is_file():
        raise InputError(f"There is no file {name!r}. Put targets before --configfile.")
    return name if has_settings(Path(name)) else str(WORKFLOW / "workflow/no_changes.yaml")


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
