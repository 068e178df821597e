import json
import shutil

import pandas as pd
import pytest
from typer.testing import CliRunner

from fitlimits.cli.app import app
from fitlimits.errors import InputError
from fitlimits.oracle.simulation import Design
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.digests import checksum
from fitlimits.pipeline.locations import REFERENCE
from fitlimits.pipeline.verification.comparison import compare
from fitlimits.pipeline.verification.folder import read_run, relevant_settings
from fitlimits.pipeline.verification.summaries import SUMMARIES
from fitlimits.studies.oracle.simulation import runs_table, summary_table


class Results:
    """A copy of the reference, in which a change looks as if a run had written it."""

    def __init__(self, folder):
        self.folder = shutil.copytree(REFERENCE, folder / "results")

    def record(self, change):
        record = json.loads((self.folder / "provenance.json").read_text())
        change(record)
        (self.folder / "provenance.json").write_text(json.dumps(record))

    def write(self, name, table):
        table.to_csv(self.folder / name, index=False)
        self.record(lambda record: record["checksums"].update({name: checksum(self.folder / name)}))

    def shift(self, name, row, column, by):
        table = pd.read_csv(self.folder / name).astype({column: float})
        table.loc[row, column] += by
        self.write(name, table)

    def reseed(self):
        self.record(lambda record: record["config"].update(seed=2))

    def compared(self):
        return compare(read_run(self.folder), read_run(REFERENCE))


@pytest.fixture
def results(tmp_path):
    return Results(tmp_path)


def verify(*arguments):
    return CliRunner().invoke(app, ["verify", *map(str, arguments)])


def test_the_reference_is_of_the_default_config():
    reference = read_run(REFERENCE)
    assert reference.config == relevant_settings(resolve({}))
    assert set(reference.tables) == set(SUMMARIES)
    assert reference.altered == []


def test_rounding_is_allowed_for(results):
    results.shift("gp/summary.csv", 7, "mean_log_lengthscale", 1e-8)
    said = verify(results.folder)
    assert said.exit_code == 0
    assert "agrees with the reference" in said.stdout
    assert "within rounding" in said.stdout


@pytest.mark.parametrize(("study", "fits"), [("estimators", 1), ("dimensions", 5)])
def test_a_few_flat_fits_may_end_otherwise_on_another_processor_and_no_more(results, study, fits):
    one = 1 / read_run(REFERENCE).config["extensions"][study]["datasets"]
    results.shift(f"extensions/{study}.csv", 0, "no_signal_share", fits * one)
    assert results.compared().agree
    results.shift(f"extensions/{study}.csv", 0, "no_signal_share", one)
    assert not results.compared().agree


def test_the_papers_table_is_allowed_the_flat_fits_of_the_sample_that_it_comes_from(results):
    results.shift("gp/summary.csv", 158, "sd_log_lengthscale", 1e-5)
    assert results.compared().agree


@pytest.mark.parametrize("name", SUMMARIES)
def test_one_wrong_entry_in_any_table_is_named_with_its_size(results, name):
    table = pd.read_csv(results.folder / name)
    column = SUMMARIES[name].estimates(table)[-1]
    row = table[column].last_valid_index()
    error = 0.01 * max(1, abs(table.loc[row, column]))
    results.shift(name, row, column, error)
    (number,) = results.compared().numbers
    assert (number.table, number.column) == (name, column)
    assert number.difference == pytest.approx(error)
    assert number.row == table.loc[row, SUMMARIES[name].keys].to_dict()


@pytest.mark.slow
def test_another_seed_is_allowed_monte_carlo_error_and_no_more(results):
    name = "oracle/summary.csv"
    calibration = pd.read_csv(REFERENCE / "oracle/calibration.csv")
    runs = runs_table(calibration, Design(1200, 400, 2), range(50), seed=2)
    results.write(name, summary_table(calibration, runs))
    assert not results.compared().agree  # under the same seed
    results.reseed()
    comparison = results.compared()
    assert comparison.agree
    assert [setting.name for setting in comparison.settings] == ["seed"]

    results.shift(name, 3, "beta", 250)  # ten standard errors of the difference
    results.shift(name, 5, "expected_deviance", 0.1)  # which no seed changes
    assert {number.column for number in results.compared().numbers} == {"beta", "expected_deviance"}


def test_a_seed_alone_is_no_disagreement(results):
    results.reseed()
    assert "within Monte Carlo error" in verify(results.folder).stdout


def test_settings_verdicts_lost_rows_and_edited_files_are_listed(results, tmp_path):
    claims = pd.read_csv(results.folder / "claims.csv")
    results.write("claims.csv", claims.assign(verdict=["not tested", *claims["verdict"][1:]]))
    pd.read_csv(results.folder / "gp/summary.csv")[:-1].to_csv(
        results.folder / "gp/summary.csv", index=False
    )
    said = verify(results.folder, "--json")
    found = json.loads(said.stdout)
    assert (said.exit_code, found["agree"], found["altered"]) == (1, False, ["gp/summary.csv"])
    assert found["verdicts"] == [{"name": "O1", "ours": "not tested", "theirs": "reproduced"}]
    assert {(number["row"]["n"], number["ours"]) for number in found["numbers"]} == {(150, None)}

    (tmp_path / "other").mkdir()
    other = Results(tmp_path / "other")
    other.record(lambda record: record["config"]["gp"].update(noise_sd=0.5))
    said = verify(REFERENCE, "--against", other.folder)
    assert said.exit_code == 1
    assert "gp.noise_sd: 0.2, against 0.5" in said.stdout


def test_another_version_of_an_own_function_is_another_setting(results, tmp_path):
    (tmp_path / "other").mkdir()
    for run, sha in (results, "aa"), (other := Results(tmp_path / "other"), "bb"):
        run.record(lambda record: record["config"]["oracle"]["models"][1].update(link="my.py:f"))
        run.record(lambda record, sha=sha: record.update(own_files={"my.py": sha}))
    assert (
        "own_files.my.py: aa, against bb"
        in verify(results.folder, "--against", other.folder).stdout
    )
    assert "oracle.models.2.link: my.py:f, against cubic" in verify(results.folder).stdout


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("provenance.json", None, "There is no"),
        ("provenance.json", "[1, 2]", "is damaged"),
        ("provenance.json", '{"format_version": 2}', "later fitlimits"),
        ("claims.csv", None, "cannot be read"),
        ("gp/summary.csv", "", "cannot be read"),
        ("gp/summary.csv", "a,b\n1,2\n", "has no column 'datasets'"),
        ("gp/summary.csv", "datasets,n\n1,2\n1,2\n", "two rows"),
    ],
)
def test_a_damaged_folder_is_bad_input(results, name, text, message):
    file = results.folder / name
    file.unlink() if text is None else file.write_text(text)
    with pytest.raises(InputError, match=message):
        read_run(results.folder)


@pytest.mark.parametrize(("shift", "agree"), [(0.04, True), (0.12, False)])
def test_a_share_under_another_seed_is_allowed_its_binomial_error(results, shift, agree):
    """Two shares near 0.15, of 1000 datasets each, differ with a standard error of 0.016."""
    row = pd.read_csv(REFERENCE / "gp/summary.csv").query("datasets == 1000 and n == 5").index[0]
    results.reseed()
    results.shift("gp/summary.csv", row, "runaway_share", shift)
    assert results.compared().agree == agree


def test_a_run_that_shares_no_row_with_the_reference_differs_in_its_settings(results):
    results.record(lambda record: record["config"]["oracle"].update(consistencies=[0.8]))
    for name, summary in SUMMARIES.items():
        table = pd.read_csv(results.folder / name)
        table[summary.keys[-1]] += 1000
        results.write(name, table)
    said = verify(results.folder)
    assert "differs from the reference: 1 setting." in said.stdout
    assert results.compared().compared == 0


def test_a_mean_that_only_one_seed_gives_is_no_disagreement(results):
    for column in "beta", "beta_se":
        results.shift("oracle/long_run.csv", 0, column, float("nan"))
    assert not results.compared().agree  # under the same seed
    results.reseed()
    assert results.compared().agree
