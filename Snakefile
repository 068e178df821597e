from pathlib import Path

from snakemake.utils import min_version

from fitlimits.errors import or_stop, stop
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.config_files import has_settings
from fitlimits.studies.catalogue import STUDIES

min_version("9.27")

# Under `fitlimits reproduce`, a config.yaml in the current folder overrides the one here.
for file in dict.fromkeys([Path(workflow.basedir, "config.yaml"), Path.cwd() / "config.yaml"]):
    if file.exists() and or_stop(has_settings, file):

        configfile: file


for file in workflow.config_settings.configfiles:  # Snakemake has read these, but less strictly
    or_stop(has_settings, file)

CONFIG = or_stop(resolve, config)

for name in "jobs", "cells", *STUDIES, "scenarios", "own_data", "report":

    include: f"workflow/rules/{name}.smk"


rule all:
    default_target: True
    input:
        everything,


rule oracle:
    input:
        results_of("oracle"),


rule gp:
    input:
        results_of("gp"),


rule stimuli:
    input:
        results_of("stimuli"),


rule experiment_site:
    input:
        rules.site_build.output,


rule extensions:
    input:
        everything,


rule scenarios:
    input:
        lambda _: SCENARIO_RESULTS or stop(NO_SCENARIOS),


rule own_data:
    input:
        lambda _: OWN_RESULTS or stop(NO_OWN_FILES),
