import json
import re

import pytest

pytestmark = pytest.mark.slow

ENTRY = """
own_data:
  ceiling: {a: {file: "lab/*.csv", stimulus: image, response: key, by: file, where: phase=test}}
"""
# Notes how many cores the script's libraries would use.
COUNT_CORES = """
import joblib, pyarrow, threadpoolctl
pools = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
Path("cores").write_text(str(max(joblib.cpu_count(), pyarrow.cpu_count(), *pools)))
"""


def test_a_folder_with_one_file_a_session_on_one_core(fresh):
    (lab := fresh.root / "lab").mkdir()
    (fresh.root / "tiny.yaml").write_text(ENTRY)
    with (fresh.root / "scripts/own_analysis.py").open("a") as script:
        script.write(COUNT_CORES)
    fresh.environment.pop("LOKY_MAX_CPU_COUNT", None)
    assert "own_data.ceiling.a.file: There is no file" in fresh.run("own_data", status=2)

    rows = "image,key,phase\n+,,pause\na,L,test\na,L,test\nb,R,test\nb,{},test\n"
    (lab / "ann's [first] day.csv").write_text(rows.format("R"))
    (lab / "bo.csv").write_text(rows.format("L"))
    fresh.run("own_data")
    results = json.loads((fresh.results / "own_data/ceiling/a.json").read_text())
    found = {result["group"]["file"]: result["consistency"] for result in results}
    assert found == {"ann's [first] day": 1, "bo": 0.5}
    assert (fresh.root / "cores").read_text() == "1"

    (lab / "bo.csv").rename(lab / "cy.csv")  # same bytes, same date, another group
    assert "own_analysis" in fresh.planned("own_data")

    (lab / "cy.csv").rename(lab / "{cy}.csv")
    assert "cannot take the braces" in fresh.run("own_data", status=2)


def test_no_entry_is_said_in_a_line(fresh):
    assert "list your files" in fresh.run("own_data", config=None, status=2)


@pytest.mark.parametrize("results", ["results", "."])
def test_a_pattern_passes_over_the_workflows_own_files(fresh, tmp_path, results):
    folder = tmp_path / "work"
    for name in "own_data/ranks/a.csv", "gp/summary.csv", "gp/mine.csv":
        (folder / results / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / results / name).touch()
    entry = "own_data: {ranks: {a: {file: '**/*.csv'}}}"
    (folder / "config.yaml").write_text(f"results_dir: {results}\n{entry}")
    options = {"program": ("fitlimits", "reproduce"), "cwd": folder, "config": None}
    plan = fresh.run("own_data", "--dry-run", **options)
    (inputs,) = re.findall(r"rule own_analysis:\n +input: (.*)", plan)
    assert re.findall(r"\w+\.csv", inputs) == ["mine.csv"]
