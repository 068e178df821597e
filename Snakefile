import sys
from pathlib import Path

from snakemake.utils import min_version

from fitlimits.errors import InputError
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.run import RUN_SCRIPT, Run, spans

min_version("9.27")


configfile: Path(workflow.basedir) / "config.yaml"


if Path("config.yaml").exists() and not Path().samefile(workflow.basedir):  # `fitlimits reproduce`

    configfile: "config.yaml"


try:
    SETTINGS = resolve(config)
except InputError as error:
    print(error, file=sys.stderr)
    sys.exit(2)

SEED = SETTINGS["seed"]
RESULTS = Path(SETTINGS["results_dir"])
LOGS = RESULTS / "logs"
ENVIRONMENT = Path(workflow.basedir) / "environment.yml"
RUN = Run(RESULTS)


include: "workflow/rules/settings.smk"
include: "workflow/rules/oracle.smk"
include: "workflow/rules/gp.smk"
include: "workflow/rules/report.smk"


onstart:
    RUN.start()


rule all:
    default_target: True
    input:
        rules.report.output,


rule oracle:
    input:
        ORACLE_TABLES + ORACLE_FIGURES,


rule gp:
    input:
        GP_TABLES + GP_FIGURES,
