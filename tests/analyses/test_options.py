import inspect
import subprocess
import sys

import pytest
from pydantic import ValidationError
from typer.main import get_command

import fitlimits
from fitlimits.analyses import COMMANDS
from fitlimits.analyses.commands import OwnData
from fitlimits.analyses.files import analyse_file
from fitlimits.cli.app import app

SERIES = {"file": "a.csv", "x": "day", "y": "level"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_keyword_is_described_and_is_a_flag_and_a_key(command):
    function = getattr(fitlimits, command)
    keywords = set(inspect.signature(function).parameters) - {"table"}
    assert all(f"\n    {name}: " in function.__doc__ for name in keywords)
    keywords.remove("progress")
    flags = {flag for option in get_command(app).commands[command].params for flag in option.opts}
    assert {"--" + name.replace("_", "-") for name in keywords} <= flags
    if command != "plan":
        assert keywords <= set(OwnData.model_fields[command].annotation.__args__[1].model_fields)


def test_help_and_the_config_import_nothing_heavy():
    code = "import sys, fitlimits.cli.app, fitlimits.analyses.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"pandas", "scipy", "llvmlite", "matplotlib"} & set(loaded)


def test_own_data_gives_back_what_was_written():
    block = {
        "ceiling": {"a": {"file": "a.csv", "stimulus": ["s", 2], "positive": 1, "missing": -99.9}},
        "lengthscale": {"b-1": SERIES | {"kernel": "matern32", "file": ["a.csv", "b.csv"]}},
        "kernel": {"c": {"file": "c.csv", "min_time": 2}},
    }
    assert OwnData.model_validate(block).model_dump(exclude_unset=True) == block


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"plan": {}}, "Extra inputs"),
        ({"lengthscale": {"a b": SERIES}}, "letters, digits"),
        ({"lengthscale": {"a": SERIES | {"kernel": "cubic"}}}, "must be one of rbf"),
        ({"lengthscale": {"a": SERIES | {"progress": True}}}, "Extra inputs"),
        ({"lengthscale": {"a": SERIES | {"y": True}}}, "put it in quotes"),
        ({"lengthscale": {"a": {"file": "a.csv", "x": "day"}}}, "required"),
        ({"kernel": {"a": {"file": "a.csv", "min_time": -1}}}, "0 or more"),
        ({"ranks": {"a": {"file": "{a}.csv"}}}, "without braces"),
    ],
)
def test_own_data_refuses(block, cause):
    with pytest.raises(ValidationError, match=cause):
        OwnData.model_validate(block)


def test_a_number_may_name_a_column_or_a_label(tmp_path):
    (tmp_path / "a.csv").write_text("2024,key\na,0\na,0\nb,0\nb,1\nb,9\n")
    options = {"stimulus": 2024, "response": "key", "positive": 0, "missing": [9]}
    (result,) = analyse_file("ceiling", tmp_path / "a.csv", **options)
    assert (result["trials"], result["positive_rate"]) == (4, 0.75)
