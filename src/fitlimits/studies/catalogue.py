"""The list of studies. Each name is a folder here, and a rule file workflow/rules/NAME.smk."""

# Each of these has a section of the config, and a target, under its own name.
PAPERS = ("oracle", "gp", "stimuli")
# The settings of these are under `extensions`.
EXTENSIONS = ("estimators", "dimensions", "passes", "coverage", "power", "recovery")

# The default run has every study that tests a claim.
DEFAULT = ("oracle", "gp", "estimators", "dimensions", "stimuli")
STUDIES = tuple(dict.fromkeys((*DEFAULT, *PAPERS, *EXTENSIONS)))
