"""The examples on the pages about files and commands print what the pages show."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from fitlimits.cli.app import app
from fitlimits.pipeline.locations import WORKFLOW

FILES = (WORKFLOW / "docs/files.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("examples").symlink_to(WORKFLOW / "examples")
    Path("logger.csv").write_text(re.search(r"```text\n(.*?)```", FILES, re.S)[1])


@pytest.mark.parametrize("page", ["files.md", "commands.md"])
def test_python(page):
    failed, tried = doctest.testfile(
        str(WORKFLOW / "docs" / page),
        module_relative=False,
        optionflags=doctest.NORMALIZE_WHITESPACE,
        encoding="utf-8",
    )
    assert failed == 0 < tried


def test_the_refusal():
    command, message = re.search(r"^\$ fitlimits (.*)\nError: (.*)", FILES, re.M).groups()
    assert str(CliRunner().invoke(app, shlex.split(command)).exception) == message
