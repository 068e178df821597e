import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from typer.main import get_command

import fitlimits
from fitlimits.analyses import COMMANDS
from fitlimits.analyses.commands import OwnData
from fitlimits.analyses.files import analyse_file
from fitlimits.analyses.options import flag, options_of
from fitlimits.cli.app import app

SERIES = {"file": "a.csv", "x": "day", "y": "level"}


@pytest.mark.parametrize("table", ["trials.csv", {"x": [1, 2]}, np.ones((3, 2)), None])
@pytest.mark.parametrize("command", sorted(set(COMMANDS) - {"plan"}))
def test_anything_but_a_data_frame_gets_a_clear_error(command, table):
    keywords = {"x": "x", "y": "y"} if command == "lengthscale" else {}
    with pytest.raises(fitlimits.InputError, match="must be a pandas DataFrame"):
        getattr(fitlimits, command)(table, **keywords)


@pytest.mark.parametrize("command", COMMANDS)
def test_keywords_fields_and_flags_are_the_same(command):
    function, fields = getattr(fitlimits, command), options_of(command).model_fields
    keywords = dict(inspect.signature(function).parameters)
    keywords.pop("table", None)
    assert all(f"{name}: " in function.__doc__ for name in keywords)
    del keywords["progress"]
    assert {name: keyword.default for name, keyword in keywords.items()} == {
        name: inspect.Parameter.empty if field.is_required() else field.default
        for name, field in fields.items()
    }
    flags = {name for option in get_command(app).commands[command].params for name in option.opts}
    assert set(map(flag, fields)) <= flags


@pytest.mark.parametrize(
    ("command", "keywords", "message"),
    [
        ("plan", {"trials": 100.5, "consistency": 0.8}, "--trials is 100.5. It must be a whole"),
        ("plan", {"trials": 100, "consistency": "high"}, "--consistency is 'high'. It must be a n"),
        ("plan", {"trials": 100, "consistency": 2}, "--consistency must be above 0.5"),
        ("kernel", {"x_type": "day"}, "--x-type is 'day'. It must be 'number' or 'date'."),
    ],
)
def test_a_bad_value_gets_a_plain_message(command, keywords, message):
    table = [] if command == "plan" else [pd.DataFrame()]
    with pytest.raises(fitlimits.InputError, match=f"^{message}"):
        getattr(fitlimits, command)(*table, **keywords)


def test_python_may_give_numpy_and_pandas_values():
    given = {"stimulus": pd.Index(["a", 2]), "positive": True, "missing": np.array([-9.5])}
    given |= {"options": np.int64(2), "fixed_stimuli": np.True_}
    assert options_of("ceiling").checked(given).model_dump(exclude_unset=True) == {
        "stimulus": ["a", "2"],
        "positive": "True",
        "missing": ["-9.5"],
        "options": 2,
        "fixed_stimuli": True,
    }


def test_help_and_the_config_import_nothing_heavy():
    code = "import sys, fitlimits.cli.app, fitlimits.analyses.commands; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "typer" in loaded
    assert not {"pandas", "scipy", "llvmlite", "matplotlib"} & set(loaded)


def test_own_data_gives_back_what_was_written():
    block = {
        "ceiling": {"a": {"file": "a.csv", "stimulus": ["s", "2"], "positive": "1"}},
        "lengthscale": {"b-1": SERIES | {"kernel": "matern32", "file": ["a.csv", "b.csv"]}},
        "kernel": {"c": {"file": "c.csv", "min_time": 2}},
    }
    assert OwnData.model_validate(block).model_dump(exclude_unset=True) == block


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ({"plan": {}}, "Extra inputs"),
        ({"lengthscale": {"a b": SERIES}}, "letters, digits"),
        ({"lengthscale": {"a": SERIES | {"kernel": "cubic"}}}, "must be auto or one of rbf"),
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
