"""After any change, a run redoes what it must, and little else."""

import os
import re
import shutil

import pytest

pytestmark = pytest.mark.slow
ORACLE = {"oracle_simulate", "oracle_gather", "oracle_figures"}
GP = {"gp_fit", "gp_gather", "gp_diagnostics", "gp_figures"}


def redone(project, *arguments, **options):
    return project.planned("oracle", "gp", *arguments, **options) & (ORACLE | GP)


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        (["gp={noise_sd: 0.2}", "custom={mine: 1}"], set()),
        (["gp.noise_sd=1", "gp.signal_sd=0.2"], GP),  # the two have changed places
        (["oracle={passes: 3}"], ORACLE),
    ],
)
def test_changed_setting_reruns_its_own_study(project, change, rules):
    assert redone(project, "--config", *change) == rules


@pytest.mark.parametrize(
    ("module", "rules"),
    [("oracle/beta", ORACLE), ("plotting", {"gp_figures", "oracle_figures"})],
)
def test_edited_module_reruns_what_imports_it(project, module, rules):
    with (project.root / f"src/fitlimits/{module}.py").open("a") as file:
        file.write("EDITED = True\n")
    assert redone(project) == rules


def test_touch_accepts_an_edit_that_would_rerun_one_study(project):
    before = project.tables()
    project.edit("src/fitlimits/jit/lanes.py", "\n\n\n", "\n\n\n# A remark.\n")
    touched = re.findall(r"rule (\w+):", project.run("oracle", "gp", "--touch"))
    assert set(touched) & (ORACLE | GP) == GP
    assert redone(project) == set()
    assert project.tables() == before


def test_another_numerical_library_reruns_everything(project):
    (record := project.root / "src/scipy-99.dist-info").mkdir()
    (record / "METADATA").write_text("Name: scipy\nVersion: 99\n")
    assert redone(project) == ORACLE | GP


def test_results_of_which_snakemake_has_no_record_are_redone_as_they_are_asked_for(project):
    shutil.rmtree(project.root / ".snakemake")
    project.run("results/gp/summary.csv")
    assert redone(project) == ORACLE | {"gp_diagnostics", "gp_figures"}


def test_results_that_another_directory_wrote_are_redone(project, tmp_path):
    snakefile, folder = project.root / "Snakefile", f"results_dir={project.results}"
    other = ["stimuli_data", "-s", snakefile, "--config", folder, "seed=2"]
    project.run(*other, cwd=tmp_path, config=None)
    assert "stimuli_data" in project.planned("stimuli")


def test_a_changed_setting_is_remembered_though_its_jobs_were_interrupted(project):
    """Snakemake then deletes their outputs and its records of them."""
    parts = [path.relative_to(project.root) for path in project.results.glob("gp/parts/*")]
    project.run("--cleanup-metadata", *parts)
    shutil.rmtree(project.results / "gp/parts")
    assert "gp_fit" in redone(project, "--config", "gp={noise_sd: 0.3}")


def test_a_users_file_that_is_replaced_by_an_older_one_is_analysed_again(project):
    project.edit("examples/series.csv", "short", "brief")
    os.utime(project.root / "examples/series.csv", (0, 0))
    assert project.planned("extensions", "own_data") == {"own_analysis", "own_data"}
