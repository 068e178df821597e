# Which files the rules for own data and for publishing take and make.
import os

from snakemake.io import IOFile

from fitlimits.pipeline.own_files import own_files
from fitlimits.pipeline.publications import was_made
from fitlimits.pipeline.run import checksums
from fitlimits.studies.catalogue import TABLES


def is_result(file):
    """Return whether a rule writes this file into the results folder, which may hold data too."""
    folder = Path(rules.own_analysis.output.json).parents[2]  # with a module's prefix
    place = os.path.relpath(file.resolve(), folder.resolve())
    path = f"{folder}/{place}"
    if place.startswith(("scenarios/", "own_data/")):  # where any name would match a rule
        named = f"{RESULTS}/{place}" in (*SCENARIO_RESULTS, *OWN_RESULTS)
        return named or bool(workflow.persistence.metadata(IOFile(path)))
    return any(rule.is_producer(path) for rule in workflow.rules)


def data_of(entry, key="file"):
    """Return the SHA-256 of each file that a key of an entry under own_data names."""
    return RUN.as_at_start(
        [key, dict(entry)], lambda: checksums(own_files(OWN_DATA, is_result, key, **entry))
    )


def paper_tables(studies):
    return [f"{PAPER}/tables/{name}.tex" for study in studies for name in TABLES.get(study, ())]


def paper_figures(studies):
    files = [Path(file) for study in studies for file in STUDY_RESULTS[study]]
    return [f"{PAPER}/figures/{file.name}" for file in files if file.suffix == ".pdf"]


def paper_files():
    further = rules.paper_further_floats.output
    files = [*rules.paper_numbers.output, *rules.paper_floats.output]
    return files + ([*further.tables, *further.figures] if reported_studies() == STUDIES else [])


def wanted(target, *makers):
    """Return whether a target is asked for now, or an earlier run made any of it."""
    return is_target(target) or any(was_made(workflow, maker.rule) for maker in makers)


def paper_and_datasets():
    """Return the files of `paper` and `datasets`, as far as they are wanted."""
    paper = wanted(rules.paper, rules.paper_numbers, rules.paper_floats)
    datasets = wanted(rules.datasets, rules.oracle_trials, rules.gp_datasets)
    return [*(paper_files() if paper else []), *(rules.datasets.input if datasets else [])]


def publications(_):
    """Return the files of `paper`, `datasets` and `bundle` that a whole run keeps up to date."""
    archive = rules.bundle.output if wanted(rules.bundle, rules.bundle) else []
    return [*paper_and_datasets(), *archive]
