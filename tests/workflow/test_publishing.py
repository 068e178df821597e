"""The targets `paper`, `datasets` and `bundle`."""

import hashlib
import re
import shutil
import subprocess
import zipfile
from unicodedata import category, normalize

import numpy as np
import pandas as pd
import pytest
import yaml

import fitlimits
from fitlimits.gp import fit_prefixes
from fitlimits.pipeline.bundle import write_bundle
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.latex import booktabs, check_scenario_names, macros
from fitlimits.studies.reporting import Table

pytestmark = pytest.mark.slow


def compiled(folder, preamble, body):
    """Return the text of a document, after checking that nothing sticks out of its page."""
    (folder / "main.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\parindent=0pt\raggedright"
        rf"\textwidth=181mm\textheight=240mm{preamble}\begin{{document}}{body}\end{{document}}"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "main.tex"]
    run = subprocess.run(latex, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert "Overfull" not in run.stdout
    assert "Missing character" not in (folder / "main.log").read_text(errors="replace")
    return subprocess.check_output(["pdftotext", "-layout", "main.pdf", "-"], cwd=folder, text=True)


@pytest.mark.latex
def test_a_document_compiles_from_every_macro_table_and_figure(finished, tmp_path):
    (paper := tmp_path / "paper").symlink_to(finished.results / "paper")
    names = re.findall(r"newcommand\{(\\\w+)\}", (paper / "numbers.tex").read_text())
    body = [f"{name[1:]}: {name}" for name in names]
    body += [rf"\input{{{table.relative_to(tmp_path)}}}" for table in paper.glob("*/*.tex")]
    body += [rf"\includegraphics{{{pdf.relative_to(tmp_path)}}}" for pdf in paper.glob("*/*.pdf")]
    text = compiled(tmp_path, r"\input{paper/numbers}", "\n\n".join(body))

    exact = pd.read_csv(finished.results / "oracle/calibration.csv")["expected_deviance"]
    assert f"OracleHighestDeviance: {exact.max():.0f}\n" in text
    assert re.search(rf"3\. Logistic, 2% lapses +0\.65 +[\d.]+ +{exact[2]:.1f} ", text)
    verdicts = pd.read_csv(finished.results / "claims.csv", index_col="id")["verdict"]
    assert f"ClaimGTenVerdict: {verdicts['G10']}\n" in text
    noise = pd.read_csv(finished.results / "scenarios/noise/summary.csv")
    mean = noise.query("noise_sd == 0.5 and datasets == 10 and n == 5")["mean_log_lengthscale"]
    assert re.search(rf"0\.5 +−?{abs(mean.item() - np.log(4)):.2f} ?±", text)
    assert "CaptionOfTableScenarioNoise: The bias at n points" in text


def test_scenarios_that_latex_cannot_tell_apart_are_refused():
    with pytest.raises(fitlimits.InputError, match="a_b and a-b would have one name"):
        check_scenario_names(["a_b", "ab", "a-b"])


def test_figures_have_the_width_of_one_column_or_two(finished):
    widths = {
        pdf.stem: round(
            float(re.search(rb"MediaBox \[ 0 0 (\S+)", pdf.read_bytes())[1]) / 72 * 25.4
        )
        for pdf in finished.results.glob("paper/figures/*.pdf")
    }
    assert set(widths) == {png.stem for png in finished.results.glob("figures/*.png")}
    assert set(widths.values()) <= {88, 180}


@pytest.mark.latex
def test_text_stays_text_in_latex(tmp_path):
    text = r"[5%] & $x #1 {\input{nothing}} <a|b> a_b ~ ^ λ Ω"
    table = booktabs(Table("", [text, "b"], [[text, "1"], [text, "2"]]))
    printed = compiled(tmp_path, macros({"a1": text}), rf"\AOne\par {table}")
    assert printed.replace(" ", "").count(r"[5%]&$x#1{\input{nothing}}<a|b>") == 3


@pytest.mark.latex
def test_a_name_in_any_script_compiles_and_can_be_read(tmp_path):
    names = "Логит, Λογιστική, ΡΟΗ, 逻辑, Dąb, Gro\u0308ße"
    signs = [*map(chr, range(0x500)), *map(chr, range(0x500, 0x20000, 41))]
    texts = {"names": names, "signs": " ".join(s for s in signs if category(s) != "Cs")}
    printed = compiled(tmp_path, macros(texts), r"\Names\par\Signs")
    assert normalize("NFC", printed).startswith("Logit, Logistiki, ROI, LuoJi, Dab, Größe")


def test_saved_series_give_the_studys_fits_again(finished):
    file = finished.results / "gp/datasets.parquet"
    series = fitlimits.read_table(file, ["x", "y"], where="dataset=7")
    again = fit_prefixes([series["y"].astype(float)], lengthscale=4, signal_sd=1, noise_sd=0.2)
    fits = pd.read_parquet(finished.results / "gp/fits.parquet").query("dataset == 7")
    assert np.array_equal(again["log_lengthscale"], fits["log_lengthscale"], equal_nan=True)
    assert fitlimits.lengthscale(series, x="x", y="y")[0]["n"] == 24


def test_saved_trials_give_the_studys_runs_again(finished):
    trials = pd.read_parquet(finished.results / "oracle/trials.parquet")
    runs = pd.read_csv(finished.results / "oracle/runs.csv")
    keys = ["model", "target_consistency", "run"]
    likelihood = np.where(trials["response"], trials["mu"], 1 - trials["mu"])
    deviances = trials.assign(deviance=-2 * np.log(likelihood)).groupby(keys)["deviance"].sum()
    assert np.allclose(deviances, runs.sort_values(keys)["computed"], rtol=1e-12)
    # Were the 1 answers dealt to the first passes, the observer would seem to change.
    repeated = trials[trials["stimulus"] >= 1200].groupby("pass")["response"].mean()
    assert abs(repeated[1] - repeated[2]) < 0.02

    one = trials.query("model == 2 and target_consistency == 0.9 and run == 1")
    (result,) = fitlimits.ceiling(one, stimulus="stimulus", response="response")
    expected = runs.set_index(keys).loc[2, 0.9, 1]
    assert result["consistency"] == pytest.approx(expected["consistency"])
    assert result["beta"] == pytest.approx(expected["beta_exact"])


def test_bundle_is_whole_and_holds_nothing_private(finished):
    with zipfile.ZipFile(finished.results / "bundle.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    for name, content in finished.tables().items():
        assert files[f"results/{name}"] == content
    wanted = "results/report.html", "results/paper/tables/bias.tex", "results/gp/datasets.parquet"
    assert {*wanted, "source/requirements/run.txt", "source/src/fitlimits/seeds.py"} <= set(files)
    assert files["examples/mine.py"] == (finished.root / "examples/mine.py").read_bytes()
    assert resolve(yaml.safe_load(files["config.yaml"]))["gp"]["max_n"] == 24
    assert not [name for name in files if re.search(r"results/own_data|trials\.csv|\.pyc", name)]
    assert not [name for name, content in files.items() if b"PAID-IN-FULL" in content]


def test_the_same_results_give_the_same_archive(project, monkeypatch):
    monkeypatch.chdir(project.root)
    for name in "ab":
        (project.results / "claims.csv").touch()
        write_bundle(project.root / name, project.results, [project.results / "claims.csv"], {})
    assert (project.root / "a").read_bytes() == (project.root / "b").read_bytes()


def test_other_settings_leave_no_old_number_and_cost_no_file_of_the_users(finished, project):
    paper, other = (
        project.results / "paper",
        ["--config", "gp.diagnostics.large_sample=11", "gp.datasets=[4, 9]"],
    )
    mine = {paper / "figures/mine.pdf", paper / "tables/mine.tex", paper / "scenarios/mine.tex"}
    mine.add(paper / "scenarios/own.tex")  # edited, and its scenario then leaves the config
    project.edit("tiny.yaml", "  own: {study", "  # own: {study")
    for file in mine:
        file.write_text("mine")
    whole, old = set(paper.glob("*/*.*")), (paper / "tables/bias.tex").read_text()
    names = re.findall(r"newcommand\{\\(\w+)", (paper / "numbers.tex").read_text())

    assert "Removed as outdated: claims.csv, report.html" in project.run("gp", *other)
    assert set(paper.glob("*/*.*")) == mine
    for name in "paper/numbers.tex", "bundle.zip", "gp/datasets.parquet", "report.html":
        assert not (project.results / name).exists()
    assert (project.results / "oracle/trials.parquet").exists()

    project.run("paper", *other, "paper.prefix=New")  # without `extensions`
    assert set(paper.glob("*/*.*")) == whole - {paper / "scenarios/own.pdf"}
    assert {file.read_text() for file in mine} == {"mine"}
    assert re.findall(r"newcommand\{\\(\w+)", (paper / "numbers.tex").read_text()) == [
        f"New{name}" for name in names if not name.endswith("ScenarioOwn")
    ]
    assert (paper / "tables/bias.tex").read_text() != old
    if shutil.which("pdflatex"):  # the two runs share a document
        shutil.copy(finished.results / "paper/numbers.tex", paper / "first.tex")
        both = r"\input{first}\input{numbers}", r"\GpDatasets{} and \NewGpDatasets"
        assert "10 and 9" in compiled(paper, *both)


def test_a_whole_run_keeps_up_to_date_what_was_published(project):
    assert project.planned() == set()
    shutil.rmtree(project.results / "logs")
    published = {"paper_numbers", "paper_floats", "paper_further_floats", "bundle"}
    published |= {"gp_datasets", "oracle_trials", "power_simulate"}
    assert published <= project.planned("--config", "seed=2")


def test_a_users_file_is_not_taken_for_one_that_was_published(fresh):
    (fresh.results / "paper").mkdir(parents=True)
    for name in "bundle.zip", "paper/numbers.tex":
        (fresh.results / name).write_text("mine")
    assert not fresh.planned() & {"bundle", "paper_numbers"}
    fresh.run("stimuli_data")
    assert (fresh.results / "bundle.zip").read_text() == "mine"
