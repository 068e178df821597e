from pathlib import Path

from snakemake.utils import min_version

from fitlimits.errors import or_stop, stop
from fitlimits.pipeline.config import resolve
from fitlimits.pipeline.config_files import has_settings
from fitlimits.pipeline.folder import claim
from fitlimits.pipeline.publications import remove_outdated
from fitlimits.studies.catalogue import STUDIES

min_version("9.27")

# Under `fitlimits reproduce`, a config.yaml in the current folder overrides the one here.
for file in dict.fromkeys(
    [Path(workflow.snakefile).with_name("config.yaml"), Path.cwd() / "config.yaml"]
):
    if file.exists() and or_stop(has_settings, file):

        configfile: file


for file in workflow.config_settings.configfiles:  # Snakemake has read these, but less strictly
    or_stop(has_settings, file)

CONFIG = or_stop(resolve, config)  # checked, and with the defaults filled in
RESULTS = Path(CONFIG["results_dir"]).expanduser()


report: "workflow/report/workflow.rst"


for name in "conventions", *STUDIES, "scenarios", "files", "own_data", "report", "publishing":

    include: f"workflow/rules/{name}.smk"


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


onsuccess:
    from fitlimits.pipeline.closing import closing_lines

    remove_outdated(workflow, DERIVED)
    if lines := closing_lines(RESULTS):
        logger.info(lines)


onerror:
    remove_outdated(workflow, DERIVED)
