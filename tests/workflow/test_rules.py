"""What holds of every rule, read from the workflow without running it."""

import ast
from importlib.util import resolve_name
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake.api import SnakemakeApi
from snakemake.settings.types import ConfigSettings, ResourceSettings

from fitlimits.pipeline import digests
from fitlimits.pipeline.locations import PACKAGE, SNAKEFILE

EVERYTHING = ""  # the path of the whole package


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """The rules, in which each hash of code is the list of the paths that it covers."""
    scenarios = {"scenarios": {study: {"study": study} for study in ("gp", "oracle")}}
    with pytest.MonkeyPatch.context() as patch, SnakemakeApi() as api:
        patch.chdir(tmp_path_factory.mktemp("rules"))
        patch.setattr("sys.executable", "python")
        patch.setattr(digests, "digest", lambda *paths: list(paths))
        patch.setattr(digests, "source_hash", lambda: [EVERYTHING])
        settings = ResourceSettings(cores=1), ConfigSettings(config=scenarios)
        return list(api.workflow(*settings, snakefile=Path(SNAKEFILE))._workflow.rules)


def flat(value):
    return [path for item in value for path in flat(item)] if isinstance(value, list) else [value]


def imported(file, study=None):
    """Return the package's modules that a file imports anywhere in its text."""
    inside = file.is_relative_to(PACKAGE)
    package = ".".join(file.parent.relative_to(PACKAGE.parent).parts) if inside else None
    names = []
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.JoinedStr) and study:  # the scenarios' scripts choose a study
            text = "".join(
                getattr(part, "value", None) if isinstance(part, ast.Constant) else study
                for part in node.values
            )
            names.append(text)
    files = (PACKAGE.parent / f"{name.replace('.', '/')}.py" for name in names)
    return {file for file in files if file.is_relative_to(PACKAGE) and file.is_file()}


def undeclared(script, paths, study=None):
    """Return the modules that the script imports, directly or not, outside these paths."""
    found, pending = set(), imported(script, study)
    while pending:
        found |= pending
        pending = {module for file in pending for module in imported(file)} - found
    allowed = [PACKAGE / path for path in (*digests.SHARED_MODULES, *paths)]
    return sorted(
        str(file.relative_to(PACKAGE))
        for file in found
        if not any(map(file.is_relative_to, allowed))
    )


def test_an_indirect_or_chosen_import_is_seen():
    scripts = Path(SNAKEFILE).with_name("scripts")
    assert "jit/lanes.py" in undeclared(scripts / "gp_fit.py", ["gp", "studies/gp"])
    assert "oracle/beta.py" in undeclared(scripts / "scenario_batch.py", [], "oracle")


@pytest.mark.slow
def test_each_script_imports_no_more_than_its_rule_declares(rules):
    missing = {}
    for rule in (rule for rule in rules if rule.script):
        script, code = Path(str(rule.basedir), rule.script), rule.params.code
        for study in ("gp", "oracle") if callable(code) else [None]:
            paths = code(SimpleNamespace(study=study, name=study)) if study else code
            if modules := undeclared(script, flat(paths), study):
                missing[rule.name] = modules
    assert missing == {}


def test_each_rule_reads_by_itself(rules):
    assert [rule.name for rule in rules if not rule.docstring] == []
    for rule in (rule for rule in rules if rule.output):
        assert rule.script and rule.log, rule.name
        submitted = rule.name not in rule.workflow._localrules
        assert ({"mem_mb", "runtime"} <= set(rule.resources)) == submitted, rule.name
        assert rule.benchmark or not submitted, rule.name
        assert rule.input, f"{rule.name} needs the input KNOWN_SINCE"
        numbers = [value for value in rule.params if isinstance(value, int | float)]
        assert len(numbers) < 2, f"{rule.name}: Snakemake would not see these change places"


def test_whatever_is_deleted_is_made_again(rules):
    """Snakemake makes a missing file only if a target or a job that must run asks for it."""
    wanted = {str(file) for rule in rules if rule.norun for file in rule.input}
    made = {str(file) for rule in rules if not rule.wildcard_names for file in rule.output}
    assert len(made) > 30
    targets = [rule for rule in rules if rule.name.startswith(("paper", "bundle"))]
    assert made - wanted == {str(file) for rule in targets for file in rule.output}


def test_no_output_is_a_folder(rules):
    """Snakemake would delete a user's files in it."""
    assert [file for rule in rules for file in rule.output if file.is_directory] == []
