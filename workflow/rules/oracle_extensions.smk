PASSES, COVERAGE = EXTENSIONS["passes"], EXTENSIONS["coverage"]


rule passes_simulate:
    """Simulate a chunk of runs at each number of passes."""
    input:
        RUN.settings(
            "passes_simulate", seed=SEED, trials=PASSES["trials"], passes=sorted(PASSES["passes"])
        ),
        rules.oracle_calibration.output,
    output:
        RESULTS / "extensions/parts/passes/{span}.csv",
    log:
        LOGS / "passes_simulate/{span}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule passes_gather:
    """Find each estimate's bias and RMSE."""
    input:
        RUN.settings("passes_gather", runs=PASSES["runs"]),
        expand(rules.passes_simulate.output, span=spans(PASSES["runs"], 10)),
    output:
        RESULTS / "extensions/passes.csv",
    log:
        LOGS / "passes_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_passes:
    """Draw bias, RMSE and width against the passes."""
    input:
        RUN.settings("figure_passes"),
        rules.passes_gather.output,
    output:
        report(
            RESULTS / "figures/oracle_passes.png",
            "../report/oracle_passes.rst",
            category="Extensions",
        ),
        RESULTS / "figures/oracle_passes.pdf",
    log:
        LOGS / "figure_passes.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule coverage_simulate:
    """Check the interval around the sharp bounds in a chunk of runs."""
    input:
        RUN.settings("coverage_simulate", seed=SEED, design=DESIGN, passes=COVERAGE["other_passes"]),
        rules.oracle_calibration.output,
    output:
        RESULTS / "extensions/parts/coverage/{span}.csv",
    log:
        LOGS / "coverage_simulate/{span}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule coverage_gather:
    """Find the interval's coverage and width."""
    input:
        RUN.settings("coverage_gather", runs=COVERAGE["runs"]),
        expand(rules.coverage_simulate.output, span=spans(COVERAGE["runs"], 50)),
    output:
        RESULTS / "extensions/coverage.csv",
    log:
        LOGS / "coverage_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


EXTENSION_TABLES = [*rules.passes_gather.output, *rules.coverage_gather.output]
EXTENSION_FIGURES = [*rules.figure_passes.output]
