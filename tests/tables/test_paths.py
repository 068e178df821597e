from pathlib import Path

import pytest

from fitlimits import InputError
from fitlimits.tables.paths import find_files


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("lab/old.csv").mkdir(parents=True)
    for name in "b.csv", "a1.csv", "a[1].csv", ".hidden.csv", "old.csv/c.csv":
        Path("lab", name).touch()


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("lab/*.csv", ["a1", "a[1]", "b"]),
        ("~/lab/**/?.csv", ["b", "c"]),
        ("lab/a[1].csv", ["a[1]"]),
        ([Path("lab/b.csv"), "lab/a?.csv"], ["b", "a1"]),
    ],
)
def test_paths_and_patterns(paths, names):
    assert [file.stem for file in find_files(paths)] == names


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        ("lab", r"give lab/\*.csv"),
        (["lab/b.csv", "lab/*.tsv"], r"no file 'lab/\*.tsv'"),
        (["lab/*.csv", "~/lab/b.csv"], "b.csv is given twice"),
        ("~nobody-at-all/a.csv", "no file"),
        ([], "No file"),
    ],
)
def test_refusals(paths, cause):
    with pytest.raises(InputError, match=cause):
        find_files(paths)
