from pathlib import Path

from snakemake.utils import min_version

from fitlimits.errors import InputError
from fitlimits.collection.site import ASSETS, config_digest
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.own_files import own_inputs
from fitlimits.pipeline.run import RUN_SCRIPT, Run, spans, stop
from fitlimits.pipeline.sources import digest

min_version("9.27")


configfile: Path(workflow.basedir) / "config.yaml"


if Path("config.yaml").exists() and not Path().samefile(workflow.basedir):  # `fitlimits reproduce`

    configfile: "config.yaml"


include: "workflow/rules/settings.smk"
include: "workflow/rules/oracle.smk"
include: "workflow/rules/gp.smk"
include: "workflow/rules/experiments.smk"
include: "workflow/rules/oracle_extensions.smk"
include: "workflow/rules/gp_extensions.smk"
include: "workflow/rules/recovery.smk"
include: "workflow/rules/own_data.smk"
include: "workflow/rules/contents.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        everything,


rule oracle:
    input:
        ORACLE_TABLES + ORACLE_FIGURES,


rule gp:
    input:
        GP_TABLES + GP_FIGURES,


rule stimuli:
    input:
        rules.stimuli_data.output + rules.figure_stimuli.output,


rule experiment_site:
    input:
        rules.site_build.output,


rule extensions:
    input:
        everything,


rule own_data:
    input:
        lambda _: OWN_RESULTS or stop(NO_OWN_FILES),
