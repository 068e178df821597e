import json
import re
import resource
import shlex
import shutil
import sys

import pandas as pd
import pytest
import typer

from fitlimits.cli.app import app, main
from fitlimits.pipeline.locations import WORKFLOW

TUTORIAL = (WORKFLOW / "docs/tutorial.md").read_text()
CEILING = "ceiling examples/trials.csv --stimulus stimulus --response response"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(WORKFLOW / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        monkeypatch.setattr(sys, "argv", ["fitlimits", *shlex.split(line)])
        with pytest.raises(SystemExit) as end:
            main()
        output = capsys.readouterr()
        assert end.value.code == status, output.err
        return output

    return command


@pytest.mark.slow
@pytest.mark.parametrize("line", re.findall(r"^fitlimits (.*)", TUTORIAL.replace("\\\n", ""), re.M))
def test_tutorial_command(run, line, tmp_path):
    printed = run(line).out
    assert len(printed.splitlines()) > 3
    if shown := re.search(rf"{re.escape(line)}\n```\n\n```text\n(.*?)```", TUTORIAL, re.S):
        assert shown[1] in printed
    for name in re.findall(r"--(?:plot|output) (\S+)", line):
        assert (tmp_path / name).stat().st_size > 200


def test_the_page_on_ceiling_shows_what_it_prints(run):
    page = (WORKFLOW / "docs/ceiling.md").read_text().replace("\\\n", "")
    line, shown = re.search(r"fitlimits (.*?)\n```\n\n```text\n(.*?)```", page, re.S).groups()
    assert shown in run(line).out


@pytest.mark.slow
def test_tutorial_python(run, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", TUTORIAL, re.S)
    exec(code, {})
    assert "sim3" in capsys.readouterr().out


@pytest.mark.slow
def test_json_and_csv_agree_and_users_text_stays_text(run, tmp_path):
    table, name = pd.read_csv("examples/trials.csv"), r"=$\nope$ [/b]"
    table.replace("sim1", name).to_csv("examples/trials.csv")
    assert name in run(f"{CEILING} --by observer").out
    first = json.loads(run(f"{CEILING} --by observer --json --output a.csv --plot a.svg").out)[0]
    row = pd.read_csv(tmp_path / "a.csv").iloc[0]
    assert (first["group"]["observer"], row["group.observer"]) == (name, f"'{name}")
    assert row["beta"] == pytest.approx(first["beta"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ceiling absent.csv --passes a --positives b", "no file"),
        ("ceiling examples/trials.csv --response response", "Give --stimulus"),
        (f"{CEILING} --output examples/trials.csv", "is the input file"),
        (f"{CEILING} --plot nowhere/a.png", "folder that exists"),
        ("plan --trials 1000 --consistency nan", "--consistency"),
        ("lengthscale examples/series.csv --x date --y site", "Row 2 of column 'site'"),
        ("kernel examples/drawings.csv --min-time 1", "no column 'response_time'"),
        ("reproduce --config max_n", "gp.max_n=50"),
        ("reproduce --configfile configs/quick.yaml gp", "targets before"),
        ("reproduce --configfile=absent.yaml", "no file 'absent.yaml'"),
        ("experiment serve", "not a built site"),
        ("experiment export", "no database"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, line, cause):
    output = run(line, status=2)
    assert cause in output.err
    assert output.out == ""


def test_a_repeated_option_adds_to_its_list(run):
    (result,) = json.loads(run(f"{CEILING} --stimulus observer --json").out)
    assert result["stimuli_by_passes"] == {"2": 600}


@pytest.mark.slow
@pytest.mark.parametrize(("flag", "name"), [("--output", "a.csv"), ("--plot", "a.png")])
def test_a_full_disk_leaves_the_earlier_file(run, tmp_path, flag, name):
    run(f"{CEILING} {flag} {name}")
    earlier, limits = (tmp_path / name).read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        output = run(f"{CEILING} --by observer {flag} {name}", status=2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert f"Cannot write {name}" in output.err
    assert (tmp_path / name).read_bytes() == earlier
    assert {path.name for path in tmp_path.iterdir()} == {"examples", name}


def commands(group, above=""):
    yield above, group
    for name, command in getattr(group, "commands", {}).items():
        yield from commands(command, f"{above} {name}")


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("line", COMMANDS)
def test_help_explains_every_option_and_shows_no_python(run, line):
    assert not re.search(r"<[\w ]+>|[{}]|[a-z]\.\.\.$", run(f"{line} --help").out, re.M)
    assert all(option.help or option.hidden for option in COMMANDS[line].params)


def test_a_pattern_that_takes_in_the_output_is_refused(run):
    line = CEILING.replace("trials.csv", "tri*.csv")
    run(f"{line} --output examples/tried.csv")
    assert "is the input file" in run(f"{line} --output examples/tried.csv", status=2).err
