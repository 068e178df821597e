ORACLE = SETTINGS["oracle"]
DESIGN = {key: ORACLE[key] for key in ("single_trials", "repeated_stimuli", "passes")}


rule oracle_calibration:
    """Solve for each model's parameters at each consistency."""
    input:
        RUN.settings(
            "oracle_calibration",
            models=ORACLE["models"],
            consistencies=ORACLE["consistencies"],
            design=DESIGN,
        ),
    output:
        RESULTS / "oracle/calibration.csv",
    log:
        LOGS / "oracle_calibration.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule oracle_simulate:
    """Simulate a chunk of runs of every calibrated observer."""
    input:
        RUN.settings("oracle_simulate", seed=SEED, design=DESIGN),
        rules.oracle_calibration.output,
    output:
        RESULTS / "oracle/parts/{span}.csv",
    log:
        LOGS / "oracle_simulate/{span}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule oracle_gather:
    """Join the chunks and average over runs."""
    input:
        RUN.settings("oracle_gather", runs=ORACLE["runs"]),
        rules.oracle_calibration.output,
        expand(rules.oracle_simulate.output, span=spans(ORACLE["runs"], ORACLE["chunk_size"])),
    output:
        runs=RESULTS / "oracle/runs.csv",
        summary=RESULTS / "oracle/summary.csv",
    log:
        LOGS / "oracle_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule oracle_theory:
    """Tabulate what needs no simulation: the bounds, and the sampling range of consistency."""
    input:
        RUN.settings("oracle_theory"),
    output:
        RESULTS / "oracle/bounds.csv",
        RESULTS / "oracle/sampling_range.csv",
    log:
        LOGS / "oracle_theory.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_oracle:
    """Draw computed and estimated deviance."""
    input:
        RUN.settings("figure_oracle"),
        rules.oracle_gather.output.summary,
    output:
        report(
            RESULTS / "figures/oracle_deviance.png",
            "../report/oracle_deviance.rst",
            category="The oracle",
        ),
        RESULTS / "figures/oracle_deviance.pdf",
    log:
        LOGS / "figure_oracle.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


ORACLE_TABLES = [
    *rules.oracle_calibration.output,
    *rules.oracle_gather.output,
    *rules.oracle_theory.output,
]
ORACLE_FIGURES = [*rules.figure_oracle.output]
