import atexit
from pathlib import Path

from snakemake.utils import min_version

from fitlimits.errors import or_stop, stop
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.config_files import has_settings
from fitlimits.pipeline.folder import claim
from fitlimits.pipeline.publications import remove_outdated
from fitlimits.pipeline.run import VARIABLE, Run
from fitlimits.studies.catalogue import STUDIES
from fitlimits.studies.own_functions import own_checksums

min_version("9.27")

RUN = or_stop(Run, workflow.is_main_process)

if workflow.is_main_process:
    # Under `fitlimits reproduce`, a config.yaml in the current folder overrides the one here.
    for file in dict.fromkeys(
        [Path(workflow.snakefile).with_name("config.yaml"), Path.cwd() / "config.yaml"]
    ):
        if file.exists() and or_stop(has_settings, file):

            configfile: file

    for (
        file
    ) in workflow.config_settings.configfiles:  # Snakemake has read these, but less strictly
        or_stop(has_settings, file)
    if not isinstance(workflow.config_settings.config.get("results_dir", ""), str):
        stop(
            "--config has read results_dir as a number. Give it as a path, such as ./2027_01_02."
        )


if not workflow.is_main_process:
    # Only the launcher records a job's params, but the job itself declares its outputs complete.
    # Take that back, so that what a killed launcher never recorded is made again.
    atexit.register(lambda: [job.register() for job in getattr(workflow.dag, "targetjobs", [])])


envvars:
    VARIABLE,


CONFIG = or_stop(resolve, RUN.as_at_start("config", lambda: config))  # with the defaults filled in
RESULTS = Path(CONFIG["results_dir"]).expanduser()


report: "workflow/report/workflow.rst"


for name in "conventions", *STUDIES, "scenarios", "files", "own_data", "report", "publishing":

    include: f"workflow/rules/{name}.smk"


# A rule's output has the prefix of a module, which RESULTS lacks.
RUN.begin(Path(rules.claims.output.claims).parent, own_checksums(SIMULATED))


rule all:
    """Reproduce both papers, run the scenarios, judge the claims and write the report."""
    default_target: True
    input:
        DEFAULT_RESULTS,
        VERDICTS_AND_REPORT,
        publications,


rule extensions:
    """Make everything in `all`, and add the studies beyond the papers to the report."""
    input:
        DEFAULT_RESULTS,
        FURTHER_RESULTS,
        VERDICTS_AND_REPORT,
        publications,


onstart:
    or_stop(claim, RESULTS)
    remove_outdated(workflow, DERIVED, Path(PAPER, "scenarios"))


onsuccess:
    from fitlimits.pipeline.closing import closing_lines

    if lines := closing_lines(RESULTS):
        logger.info(lines)
