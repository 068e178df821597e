try:
    SETTINGS = resolve(config)
except InputError as error:
    stop(str(error))

SEED, EXTENSIONS = SETTINGS["seed"], SETTINGS["extensions"]
RESULTS = Path(SETTINGS["results_dir"]).expanduser()
LOGS = RESULTS / "logs"
ENVIRONMENT = Path(workflow.basedir) / "environment.yml"
RUN = Run(RESULTS)


onstart:
    RUN.start()


report: "../report/workflow.rst"


wildcard_constraints:
    span=r"\d+-\d+",


# Every rule's first input is a file of its settings and a hash of its code, so that a result is
# redone when either changes, whatever became of .snakemake/. See fitlimits/pipeline/run.py.
rule settings:
    input:
        lambda wildcards: RUN.request(wildcards.name),
    output:
        RESULTS / "settings" / "{name}.json",
    log:
        LOGS / "settings" / "{name}.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "cp {input:q} {output:q}.part 2> {log:q} && mv {output:q}.part {output:q}"
