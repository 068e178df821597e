import json
import os

EXTRAS = """
own_data:
  ceiling: {a: {file: examples/trials.csv, stimulus: [stimulus], response: response, by: observer}}
  lengthscale: {a: {file: examples/series.csv, x: date, y: level, by: site}}
  kernel: {a: {file: examples/drawings.csv}}
  ranks: {a: {file: examples/ranks.csv}}
"""


def test_extensions_and_own_data(fresh):
    assert "list your files" in fresh.run("own_data", status=2)
    with (fresh.root / "tiny.yaml").open("a") as file:
        file.write(EXTRAS)
    fresh.run("extensions", "own_data")
    assert "drawn curves" in (fresh.results / "report.html").read_text()
    assert len(json.loads((fresh.results / "own_data/ceiling/a.json").read_text())) == 3
    assert len(list(fresh.results.glob("own_data/*/a.png"))) == 4

    # A file that is replaced by an older one is analysed again, and nothing else is.
    series = fresh.root / "examples/series.csv"
    series.write_text(series.read_text().replace("short", "brief"))
    os.utime(series, (0, 0))
    assert fresh.planned("extensions", "own_data") == {"settings", "own_analysis", "own_data"}

    # The target decides what the report covers, whatever else lies in the folder.
    (fresh.results / "extensions/recovery.csv").unlink()
    assert {"recovery_table", "report"} <= fresh.planned("extensions")
    fresh.run("all")
    assert "drawn curves" not in (fresh.results / "report.html").read_text()
    assert not (fresh.results / "extensions/recovery.csv").exists()

    series.unlink()
    assert fresh.planned("all") == set()
    assert "own_data.lengthscale.a.file" in fresh.run("own_data", status=2)
