# What the report covers.
TABLES = ORACLE_TABLES + GP_TABLES + rules.stimuli_data.output
FIGURES = ORACLE_FIGURES + GP_FIGURES + rules.figure_stimuli.output


def extended():
    """Once they have been run, the extensions stay in the report and are kept up to date with it."""
    asked = "extensions" in workflow.dag_settings.targets  # not yet known while rules are read
    return asked or all(Path(table).exists() for table in EXTENSION_TABLES)


def tables(_):
    return TABLES + (EXTENSION_TABLES if extended() else [])


def figures(_):
    return FIGURES + (EXTENSION_FIGURES if extended() else [])
