# What the report covers.
TABLES = ORACLE_TABLES + GP_TABLES + rules.stimuli_data.output
FIGURES = ORACLE_FIGURES + GP_FIGURES + rules.figure_stimuli.output


def extended():
    """Once started, the extensions stay in the report and are kept up to date with it."""
    asked = "extensions" in workflow.dag_settings.targets  # not yet known while rules are read
    return asked or (RESULTS / "extensions").exists()


def tables(_):
    return TABLES + (EXTENSION_TABLES if extended() else [])


def figures(_):
    return FIGURES + (EXTENSION_FIGURES if extended() else [])


def everything(wildcards):
    """A target lists each file, or Snakemake would not remake one that was deleted."""
    verdicts = rules.claims.output + rules.provenance.output + rules.report.output
    return tables(wildcards) + figures(wildcards) + verdicts
