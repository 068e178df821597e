# Every rule's first input is a file of its settings and a hash of its code, so that a result is
# redone when either changes, whatever became of .snakemake/. See fitlimits/pipeline/run.py.


report: "../report/workflow.rst"


wildcard_constraints:
    span=r"\d+-\d+",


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
