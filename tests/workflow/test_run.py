import hashlib
import json
import os
import shutil
import signal
import time

import pandas as pd
import pytest

ORACLE = {"oracle_simulate", "oracle_gather", "figure_oracle"}
GP = {"gp_fit", "gp_gather", "gp_diagnostics", "figure_gp"}


def test_default_run_is_complete_and_then_idle(finished):
    claims = pd.read_csv(finished.results / "claims.csv")
    assert list(claims["id"]) == [f"O{i}" for i in range(1, 8)] + [f"G{i}" for i in "123458"]
    assert claims["settings"].str.startswith("not the paper's").all()
    assert len(pd.read_parquet(finished.results / "gp/fits.parquet")) == 10 * 24
    assert len(pd.read_csv(finished.results / "oracle/runs.csv")) == 6 * 2 * 3
    assert finished.planned() == set()


def test_provenance_describes_the_tables(finished):
    record = json.loads((finished.results / "provenance.json").read_text())
    assert record["config"]["gp"]["max_n"] == 24
    for name, content in finished.tables().items():
        assert record["checksums"][name] == hashlib.sha256(content).hexdigest()


def test_bad_config_stops_before_any_job(fresh):
    output = fresh.run("--config", "gp={noise_sd: -1}", status=2)
    assert "gp.noise_sd is -1" in output
    assert "Traceback" not in output
    assert not fresh.results.exists()


def test_changed_setting_reruns_its_own_study_without_snakemakes_memory(project):
    shutil.rmtree(project.root / ".snakemake")
    assert project.planned("--config", "gp={noise_sd: 0.2}") == set()
    assert project.planned("--config", "gp={noise_sd: 0.3}") & (ORACLE | GP) == GP
    assert project.planned("--config", "oracle={passes: 3}") & (ORACLE | GP) == ORACLE


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("oracle/beta", ORACLE),
        ("gp/solvers/lanes", GP),
        ("plotting", {"figure_gp", "figure_oracle"}),
    ],
)
def test_edited_module_reruns_what_imports_it(project, module, rules):
    shutil.rmtree(project.root / ".snakemake")
    with (project.root / f"src/fitlimits/{module}.py").open("a") as file:
        file.write("EDITED = True\n")
    assert project.planned() & (ORACLE | GP) == rules


def test_more_datasets_keep_the_first_ones(project):
    before = pd.read_parquet(project.results / "gp/fits.parquet")
    output = project.run("results/gp/fits.parquet", "--config", "gp={datasets: [4, 15]}")
    assert output.count("rule gp_fit:") == 1
    after = pd.read_parquet(project.results / "gp/fits.parquet")
    assert len(after) == 15 * 24
    pd.testing.assert_frame_equal(after[: len(before)], before, check_exact=True)


def test_same_bytes_after_kills_with_other_chunks_and_cores_in_another_folder(project):
    targets = [f"other/{name}" for name in project.tables()]
    chunks = ["results_dir=other", "gp={chunk_size: 7}", "oracle={chunk_size: 2}"]
    arguments = [*targets, "--cores", "1", "--config", *chunks]
    for moment in (".drafts/*", "oracle/parts/*", "gp/parts/*"):
        process = project.start(*arguments)
        while process.poll() is None and not any((project.root / "other").glob(moment)):
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        assert process.returncode == -signal.SIGKILL
    project.run(*arguments)
    assert project.tables("other") == project.tables()
    assert project.planned() == set()


def test_snakemakes_own_report(finished, tmp_path):
    finished.run("--report", str(tmp_path / "report.html"))
    assert "gp_underfitting" in (tmp_path / "report.html").read_text()


@pytest.mark.browser
def test_report_stands_alone_with_verdicts_first(finished, browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((finished.results / "report.html").as_uri())
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    assert page.locator("h2").first.inner_text() == "Verdicts"
    assert page.locator("#claims tbody tr").count() == 13
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == len(list(finished.results.glob("figures/*.png")))
    assert min(widths) > 500
