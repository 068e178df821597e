import hashlib
import json
import os
import re
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest

ORACLE = {"oracle_simulate", "oracle_gather", "oracle_figures"}
GP = {"gp_fit", "gp_gather", "gp_diagnostics", "gp_figures"}


def test_default_run_is_complete_and_then_idle(finished):
    claims = pd.read_csv(finished.results / "claims.csv")
    assert list(claims["id"]) == [f"O{i}" for i in range(1, 8)] + [f"G{i}" for i in range(1, 9)]
    assert list(claims["id"][claims["settings"] == "the paper's"]) == ["G6", "G7"]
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


def test_snakemake_itself_takes_dotted_keys_and_a_file_of_comments(fresh):
    (fresh.root / "comments.yaml").write_text("# seed: 2\n")
    output = fresh.run("--config", "gp.noise_sd=-1", config="comments.yaml", status=2)
    assert "gp.noise_sd is -1" in output
    (fresh.root / "latin.yaml").write_bytes("seed: 2  # café".encode("latin-1"))
    output = fresh.run(config="latin.yaml", status=2)
    assert "not UTF-8" in output
    assert "Traceback" not in output


def test_changed_setting_reruns_its_own_study_without_snakemakes_memory(project):
    shutil.rmtree(project.root / ".snakemake")
    assert project.planned("--config", "gp={noise_sd: 0.2}") == set()
    for change in "gp={noise_sd: 0.3}", "gp.noise_sd=0.3":
        assert project.planned("--config", change) & (ORACLE | GP) == GP
    assert project.planned("--config", "oracle={passes: 3}") & (ORACLE | GP) == ORACLE


@pytest.mark.parametrize(
    ("module", "rules"),
    [
        ("oracle/beta", ORACLE),
        ("gp/solvers/lanes", GP),
        ("plotting", {"gp_figures", "oracle_figures"}),
    ],
)
def test_edited_module_reruns_what_imports_it(project, module, rules):
    shutil.rmtree(project.root / ".snakemake")
    with (project.root / f"src/fitlimits/{module}.py").open("a") as file:
        file.write("EDITED = True\n")
    assert project.planned() & (ORACLE | GP) == rules


def test_whatever_is_deleted_is_made_again(project):
    """Each folder, each kind of file, and all that `rm -r results/*` takes."""

    def products():
        return {
            path.relative_to(project.results): path.read_bytes()
            for path in project.results.rglob("[!.]*.*")
            if path.is_file() and not {"logs", "parts", "cells"} & set(path.parts)
        }

    expected = products()
    folders = [path.name for path in project.results.glob("[!.]*") if path.is_dir()]
    kinds = {f"**/*{path.suffix}" for path in expected}
    for pattern in [*folders, *sorted(kinds)]:
        aside = {
            path: project.root / f"aside{i}" for i, path in enumerate(project.results.glob(pattern))
        }
        for path, other in aside.items():
            path.rename(other)
        lost = {str(path) for path in set(expected) - set(products())}
        plan = project.run("-n")
        assert [name for name in lost if not re.search(f"output: .*results/{name}", plan)] == []
        for path, other in aside.items():
            other.rename(path)
    subprocess.run("rm -r results/*", shell=True, cwd=project.root, check=True)
    project.run()
    assert products() == expected


def test_swapping_named_outputs_swaps_no_files(project):
    rules = project.root / "workflow/rules/oracle.smk"
    lines = rules.read_text().splitlines(keepends=True)
    i = lines.index('        runs=RESULTS / "oracle/runs.csv",\n')
    lines[i : i + 2] = lines[i + 1], lines[i]
    rules.write_text("".join(lines))
    before = project.tables()
    project.run("results/oracle/runs.csv", "--force")
    assert project.tables() == before


def test_config_of_comments_means_the_defaults_and_a_repeated_key_is_refused(project):
    (project.root / "config.yaml").write_text("# nothing\n")
    assert project.planned() == set()
    (project.root / "tiny.yaml").write_text("seed: 1\nseed: 2\n")
    assert "again on line 2" in project.run(status=2)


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
def test_report_stands_alone_links_its_evidence_and_fits_a_phone(finished, browser):
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((finished.results / "report.html").as_uri())
    assert len([url for url in requests if not url.startswith("data:")]) == 1
    assert page.locator(".claim").count() == page.locator(".claim:has(a)").count() == 15
    for link in page.locator("a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    images = page.evaluate("[...document.images].map(i => [i.width / i.naturalWidth, i.alt])")
    assert len(images) == len(list(finished.results.glob("figures/*.png")))
    for scale, text in images:
        assert scale * 9 * 150 / 72 > 10.5  # a label's height in pixels
        assert len(text.split()) > 5
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    defined = set(page.locator("dfn").all_inner_texts())
    assert {"deviance", "consistency", "length-scale", "the truth"} <= defined
