# What all rules share. A rule is `job` or `local_job` with named inputs and outputs. Its input
# `settings` is RUN.settings("SCRIPT.STEP", ...), and it runs that function of scripts/SCRIPT.py.
from fitlimits.pipeline.locations import PACKAGE
from fitlimits.pipeline.run import Run, arguments, chunks

SEED = CONFIG["seed"]
RESULTS = Path(CONFIG["results_dir"]).expanduser()
RUN = Run(RESULTS)


onstart:
    RUN.start()
    # Under a rate limit, each finished job leaves a timer that wakes the scheduler every second, so
    # its work grows as the square of the jobs. No run needs the default limit; a user's is kept.
    limit = workflow.scheduler.job_rate_limiter
    if limit and (limit.max_jobs, limit.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None


report: "../report/workflow.rst"


wildcard_constraints:
    first=r"\d+",
    last=r"\d+",


def figures(study, *names):
    """Return each named figure as a PNG and a PDF. Its caption is studies/STUDY/NAME.rst."""
    outputs = {}
    for name in names:
        caption = str(PACKAGE / f"studies/{study}/{name}.rst")
        picture = report(RESULTS / f"figures/{name}.png", caption, category=study)
        outputs[name] = [picture, RESULTS / f"figures/{name}.pdf"]
    return outputs


def results_of(*studies):
    """List the outputs of the rules named STUDY_…, so that any that was deleted is made again."""
    prefixes = tuple(f"{study}_" for study in studies)
    own = [rule for rule in workflow.rules if rule.name.startswith(prefixes)]
    return [file for rule in own if not rule.wildcard_names for file in rule.output]


# Snakemake's `script:` would fail where Python's path has a space.
rule job:
    params:
        arguments=arguments,
        log=RUN.log,
    shell:
        'mkdir -p "$(dirname {params.log:q})"; '
        '"$FITLIMITS_PYTHON" -P -m fitlimits.pipeline.job {params.arguments} 2>&1 '
        "| tee {params.log:q} >&2"


# For steps of a few seconds, which are not worth a place in a cluster's queue.
use rule job as local_job with:
    localrule: True


# Replaces a step's settings file when its settings or code change. See fitlimits/pipeline/run.py.
rule settings:
    input:
        lambda wildcards: RUN.request(wildcards.name),
    output:
        RESULTS / "settings" / "{name}.json",
    priority: 2
    localrule: True
    shell:
        "cp {input:q} {output:q}.part && mv {output:q}.part {output:q}"
