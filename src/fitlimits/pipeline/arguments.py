"""Mend a command line that Snakemake would misread, or answer with a traceback."""

import json
import os
import re
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NoReturn

import yaml
from platformdirs import user_cache_path

from fitlimits.errors import InputError, or_stop
from fitlimits.pipeline.config_files import has_settings
from fitlimits.pipeline.locations import WORKFLOW

DEFAULT_PROFILE = str(WORKFLOW / "profiles" / "default")


def restart_if_mended() -> None:
    """Start Snakemake again if its arguments need mending. The default profile calls this."""
    program, *arguments = sys.argv
    if "snakemake" not in (Path(program).name, Path(program).parent.name):
        return  # another program is calling Snakemake, and these are that program's arguments
    or_stop(check_folders, arguments)
    mended = or_stop(for_snakemake, arguments)
    if _has(mended, "--profile") or "SNAKEMAKE_PROFILE" in os.environ:
        mended = with_default_profile(mended)
    if mended != arguments:
        become_snakemake(mended)


def become_snakemake(arguments: list[str]) -> NoReturn:
    """Replace this process with Snakemake."""
    # Neither it nor a cluster's jobs may take a random.py in the current folder for Python's own.
    environment = os.environ | {"PYTHONSAFEPATH": "1"}
    os.execve(sys.executable, [sys.executable, "-m", "snakemake", *arguments], environment)


def check_folders(arguments: list[str]) -> None:
    """Raise InputError unless Snakemake can write to its cache and to the working folder."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", nargs="?", const=".", default=".")
    records = Path(parser.parse_known_args(arguments)[0].directory, ".snakemake").absolute()
    remedies = {
        user_cache_path("snakemake"): "Set XDG_CACHE_HOME to a folder that it can.",
        records: "Work in a folder that it can, or name one with --directory.",
    }
    for folder, remedy in remedies.items():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
        except OSError:
            raise InputError(f"Snakemake cannot write to {folder}. {remedy}") from None


def with_default_profile(arguments: list[str]) -> list[str]:
    """Name the workflow's profile before the user's, since of two profiles the later one wins.

    Left to itself, Snakemake puts the workflow's last, and takes any ./default for it.
    """
    if {f"--profile={DEFAULT_PROFILE}", f"--workflow-profile={DEFAULT_PROFILE}"} & set(arguments):
        return arguments
    profiles = [DEFAULT_PROFILE]
    if not _has(arguments, "--profile") and (own := os.environ.get("SNAKEMAKE_PROFILE")):
        profiles.append(own)
    if " --profile none " in " ".join(["", *arguments, ""]).replace("=", " "):  # it allows no other
        return [f"--workflow-profile={DEFAULT_PROFILE}", *arguments]
    return ["--workflow-profile=none", *(f"--profile={name}" for name in profiles), *arguments]


def _has(arguments: list[str], flag: str) -> bool:
    return any(argument.partition("=")[0] == flag for argument in arguments)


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
    if name == "results_dir":
        return f"{name}={_as_text(text)}"
    if not keys:
        return setting
    value: object = text
    if text.startswith(("[", "{", "'", '"')):
        with suppress(yaml.YAMLError):  # then the config's check says what the key needs
            value = yaml.load(text, yaml.BaseLoader)
    for key in reversed(keys):
        value = {key: value}
    return f"{section}={json.dumps(value, ensure_ascii=False)}"


def _as_text(value: str) -> str:
    """Tag a value that Snakemake would alter, as it does 2027_01_02 to 20270102 and "a #2" to a."""
    text = value.strip("'\"")
    plain = re.fullmatch(r"(?i)(?!(nan|inf|infinity|true|false)$)(?!\.\d)[a-z./~][\w./~-]*", text)
    if plain or text.startswith("!!str "):
        return value
    return f"!!str {json.dumps(text, ensure_ascii=False)} #"  # it strips a quote that comes last


def _own_or(packaged: Path, name: str) -> str:
    """Prefer the user's file or folder to the package's."""
    return str(packaged) if packaged.exists() and not Path(name).exists() else name
