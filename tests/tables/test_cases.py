"""The same data, saved as labs save it, gives the same answer by the command line and own_data."""

import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import fitlimits
from fitlimits import InputError
from fitlimits.analyses.commands import OwnData
from fitlimits.analyses.files import analyse_file
from fitlimits.cli.app import app

# Ten images twice. The passes agree on eight.
TRIALS = pd.DataFrame({"image": list("abcdefghij") * 2, "key": list("LLLLLRRRRR" + "RLLLLLRRRR")})
KEY = {"stimulus": "image", "response": "key"}
FIRST, SECOND = TRIALS[:10], TRIALS[10:]
DAYS = np.arange(14)
SERIES = pd.DataFrame({"day": DAYS, "level": (50 + np.sin(DAYS / 2) + DAYS % 3 / 9).round(2)})


def csv(table, **options):
    return table.to_csv(index=False, **options)


@pytest.fixture
def analyse(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def both_ways(command, contents, **options):
        files = [f"s{number}.csv" for number in range(len(contents))]
        for file, content in zip(files, contents, strict=True):
            Path(file).write_text(content, options.get("encoding", "utf-8"))
        block = OwnData.model_validate({command: {"a": {"file": files, **options}}})
        entry = block.model_dump(exclude_unset=True)[command]["a"]
        results = analyse_file(command, entry.pop("file"), **entry)
        flags = [
            f"--{name.replace('_', '-')}={value}"
            for name, values in options.items()
            for value in np.ravel(values)
        ]
        printed = CliRunner().invoke(app, [command, *files, *flags, "--json"]).stdout
        assert json.loads(printed) == results
        return results

    return both_ways


RATES = TRIALS.groupby("image")["key"].agg(n="size", rate=lambda keys: (keys == "L").mean())
OTHER_ROWS = "a,L,practice,1\n+,,test,\n"
PAGE = "\n  <p>If it is blue, press L.</p>\n  <p>If not, or in doubt, press R.</p>\n"
JSPSYCH = pd.concat(
    [pd.DataFrame({"image": [PAGE, "+"], "key": [" ", "null"]}), TRIALS.assign(task="a")]
)
LAYOUTS = {
    "joined": ([csv(FIRST) + csv(SECOND[["key", "image"]])], KEY),
    "sessions": ([csv(FIRST.assign(rt=1)), csv(SECOND[["key", "image"]], sep="\t")], KEY),
    "no header": ([csv(TRIALS, header=False)], KEY | {"columns": "image,key"}),
    "other rows": (
        [csv(TRIALS.assign(phase="test", rt=1)) + OTHER_ROWS],
        KEY | {"where": ["phase=test,retest", "rt!="]},
    ),
    "two columns": (
        [csv(pd.concat([FIRST.assign(k2="None"), SECOND.rename(columns={"key": "k2"})]))],
        KEY | {"response": "key,k2", "missing": "None"},
    ),
    "a column in each file": (
        [csv(FIRST), csv(SECOND.rename(columns={"key": "k2"}))],
        KEY | {"response": ["key", "k2"]},
    ),
    "a comma in a name": (
        [csv(TRIALS.rename(columns={"key": "L, or R"}))],
        KEY | {"response": "L, or R"},
    ),
    "rates": ([csv(RATES)], {"passes": "n", "rate": "rate"}),
    "cp1252": ([csv(TRIALS.replace("L", "é"), sep=";")], KEY | {"encoding": "cp1252"}),
    "jsPsych": ([csv(JSPSYCH, quoting=1)], KEY | {"where": "task=a"}),
    "E-Prime": (["C:\\a.emrg\n" + csv(TRIALS, sep="\t")], KEY | {"encoding": "utf-16"}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_trials(analyse, layout):
    contents, options = LAYOUTS[layout]
    (result,) = analyse("ceiling", contents, **options)
    assert (result["trials"], result["missing"], result["consistency"]) == (20, 0, 0.8)


def test_each_file_may_be_a_group_and_messages_name_it(analyse):
    third_label = csv(TRIALS) + "a,?\n"
    good, bad = analyse("ceiling", [csv(TRIALS), third_label], **KEY, by="file")
    assert (good["group"], good["consistency"]) == ({"file": "s0"}, 0.8)
    assert bad["warnings"][0].startswith("Row 22 of column 'key' in s1.csv is '?'")


@pytest.mark.parametrize(
    ("contents", "options", "cause"),
    [
        (["image,key,k2\na,L,R\na,L,\n"], KEY | {"response": "key,k2"}, "different answer"),
        ([csv(TRIALS)], KEY | {"response": "key,k2"}, "s0.csv: There is no column 'k2'"),
        ([csv(TRIALS), "image,a\n1,2"], KEY, "s1.csv: There is no column 'key'"),
        (["n,rate\n3,0.67\n3,0.5\n"], {"passes": "n", "rate": "rate"}, "Row 3 .* whole number"),
        (["image,key\n"], KEY, "no rows of data in 's0.csv'"),
        (["n,rate\n2,50\n"], {"passes": "n", "rate": "rate"}, "from 0 to 1"),
    ],
)
def test_trials_that_cannot_be_read(analyse, contents, options, cause):
    with pytest.raises(InputError, match=cause):
        analyse("ceiling", contents, **options)


@pytest.mark.parametrize("kind", ["list", "binary"])
def test_images_in_parquet_are_compared_whole(tmp_path, kind):
    images = np.zeros((10, 1024))
    images[:, 500] = 1 + np.arange(10) * 1e-12
    cells = [image if kind == "list" else image.tobytes() for image in images]
    TRIALS.assign(image=cells * 2).to_parquet(tmp_path / "a.parquet")
    (result,) = analyse_file("ceiling", tmp_path / "a.parquet", **KEY)
    assert (result["stimuli_by_passes"], result["consistency"]) == ({"2": 10}, 0.8)


STAMPS = pd.Series(pd.date_range("2023-05-02", periods=len(DAYS), freq="6h"))
LEVELS = SERIES[["level"]]
USUAL = csv(LEVELS.assign(t=STAMPS))
MODEL = {"y": "level", "kernel": "matern32"}
AXES = {
    "commas in names": (
        csv(pd.DataFrame({"Time, UTC+02:00": STAMPS, "Temp, C": SERIES["level"]})),
        {"x": "Time, UTC+02:00", "y": "Temp, C"},
    ),
    "commas that could group thousands": (
        csv(LEVELS.assign(t=STAMPS), sep=";", decimal=",", float_format="%.3f"),
        {"x": "t", "decimal": ","},
    ),
    "date and time": (csv(LEVELS.assign(d=STAMPS.dt.date, t=STAMPS.dt.time)), {"x": "d,t"}),
    "four columns": (
        csv(LEVELS.assign(a=2023, m=5, d=STAMPS.dt.day, h=STAMPS.dt.hour)),
        {"x": ["a", "m", "d", "h"], "date_format": "%Y %m %d %H"},
    ),
    "month first": (
        csv(LEVELS.assign(t=STAMPS), date_format="%m/%d/%Y %H:%M"),
        {"x": "t", "date_format": "%m/%d/%Y %H:%M"},
    ),
}


@pytest.fixture(scope="module")
def clean():
    return fitlimits.lengthscale(LEVELS.assign(t=DAYS / 4), x="t", **MODEL)[0]["lengthscale"]


@pytest.mark.slow
@pytest.mark.parametrize("layout", AXES)
def test_layouts_of_a_series(analyse, clean, layout):
    content, options = AXES[layout]
    results = analyse("lengthscale", [content], **MODEL | options)
    assert (results[0]["lengthscale"], results[0]["unit"]) == (pytest.approx(clean), "days")
    assert len(results.predict(pd.read_csv("s0.csv", sep=";" if ";" in content else ",")[:2])) == 2


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (USUAL.replace("\n", "\ndegC,UTC\n", 1), "--where"),
        (USUAL + ".,2023-06-01\n", "--missing"),
        (USUAL + "***,2023-06-01\n", "--missing"),
        (USUAL + "50,--\n", "--missing"),
    ],
)
def test_the_option_that_a_refusal_names_lets_the_file_in(tmp_path, clean, content, option):
    (file := tmp_path / "a.csv").write_text(content)
    with pytest.raises(InputError) as refusal:
        analyse_file("lengthscale", file, x="t", **MODEL)
    value = shlex.split(str(refusal.value).partition(f"add {option} ")[2])[0][:-1]
    words = ["lengthscale", str(file), "--x=t", "--y=level", "--kernel=matern32", "--json"]
    (result,) = json.loads(CliRunner().invoke(app, [*words, option, value]).stdout)
    assert result["lengthscale"] == pytest.approx(clean)


def test_missing_codes_are_compared_as_numbers(analyse, clean):
    coded = [USUAL + "-99.99,2023-06-01\n-99.990,2023-06-02\n"]
    (result,) = analyse("lengthscale", coded, x="t", missing=-99.99, **MODEL)
    assert (result["missing"], result["lengthscale"]) == (2, pytest.approx(clean))


def test_digits_may_be_kept_as_numbers(analyse, clean):
    digits = [csv(LEVELS.assign(t=200001 + 100 * DAYS))]
    (result,) = analyse("lengthscale", digits, x="t", x_type="number", **MODEL)
    assert result["lengthscale"] == pytest.approx(400 * clean)


@pytest.mark.slow
def test_kernel_takes_the_users_names(analyse):
    usual = SERIES.set_axis(["x", "y"], axis=1).assign(participant="p", task="t", given=DAYS < 2)
    own = usual.rename(columns={"participant": "who", "task": "plot", "given": "shown"})
    names = {"participant": "who", "task": "plot", "given": "shown", "kernel": "rbf"}
    (result,) = analyse("kernel", [csv(own) + "15,-9,p,t,False\n"], **names, missing=-9)
    assert result["group"] == {"plot": "t"}
    assert result["kernels"] == fitlimits.kernel(usual, kernel="rbf")[0]["kernels"]
    assert fitlimits.kernel(usual.drop(columns="given"), kernel="rbf")[0]["points"] == len(DAYS)
