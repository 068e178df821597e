"""The list of studies. Each name is a folder here, and a rule file workflow/rules/NAME.smk."""

# Each of these has a section of the config, and a target, under its own name.
PAPERS = ("oracle", "gp", "stimuli")
# The settings of these are under `extensions`.
EXTENSIONS = ("estimators", "dimensions", "passes", "coverage", "power", "recovery", "choices")

# The default run has every study that tests a claim.
DEFAULT = ("oracle", "gp", "estimators", "dimensions", "stimuli")
STUDIES = tuple(dict.fromkeys((*DEFAULT, *PAPERS, *EXTENSIONS)))

# The tables that each study's report.py makes. `paper` must name its files before it writes them.
TABLES = {
    "oracle": (
        *("long_run", "sampling_range", "bounds", "prior", "beta_outside", "beta_exceptions"),
        *("beta_exact_outside", "beta_noise", "beta_modes"),
    ),
    "gp": ("bias", "hundreds", "bound_sensitivity", "modes", "degeneracy"),
    "estimators": ("uniform_priors", "estimators_table"),
    "dimensions": ("dimensions_table",),
    "choices": ("choices_table",),
    "coverage": ("coverage_table",),
}
