"""The flags, arguments and values of options that a release documents are still taken."""

import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest
import yaml
from typer.main import get_command

import fitlimits
from fitlimits.analyses.options import options_of
from fitlimits.cli.app import app

RELEASED = yaml.safe_load((Path(__file__).parent / "names.yaml").read_bytes())


@pytest.mark.parametrize("words", RELEASED["flags"])
def test_flags(words):
    command = get_command(app)
    for word in words.split():
        command = command.commands[word]
    flags = {flag for option in command.params for flag in option.opts}
    assert set(RELEASED["flags"][words]) - flags == set()


@pytest.mark.parametrize("name", RELEASED["functions"])
def test_arguments(name):
    released = RELEASED["functions"][name]
    now = [word for word in inspect.signature(resolve_name(name)).parameters if word != "self"]
    assert now[: len(released["positional"])] == released["positional"]
    assert set(released["keywords"]) - set(now) == set()


@pytest.mark.parametrize("command", RELEASED["choices"])
def test_values_of_options(command):
    for name, values in RELEASED["choices"][command].items():
        for value in values:
            options = options_of(command).checked({"x": "x", "y": "y", name: value})
            assert getattr(options, name) == value


def test_types():
    assert issubclass(fitlimits.InputError, ValueError)
    assert issubclass(fitlimits.Results, list)
    assert Path(fitlimits.SNAKEFILE).is_file()
    assert not hasattr(fitlimits.Results, "summary") and not hasattr(fitlimits.Results, "predict")
    assert hasattr(inspect.signature(fitlimits.ceiling).return_annotation, "summary")
    assert hasattr(inspect.signature(fitlimits.lengthscale).return_annotation, "predict")
