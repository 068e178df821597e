rule recovery_simulate:
    """Learn one family's kernel from simulated people."""
    input:
        RUN.settings("recovery_simulate", seed=SEED, **EXTENSIONS["recovery"]),
    output:
        RESULTS / "extensions/parts/recovery/{family}.csv",
    log:
        LOGS / "recovery_simulate/{family}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule recovery_gather:
    """Join the families."""
    input:
        RUN.settings("join.recovery"),
        expand(
            rules.recovery_simulate.output,
            family=["rbf", "rational_quadratic", "spectral_mixture"],
        ),
    output:
        RESULTS / "extensions/recovery.csv",
    log:
        LOGS / "recovery_gather.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


rule figure_recovery:
    """Draw the learned kernel's error against the number of people."""
    input:
        RUN.settings("figure_recovery"),
        rules.recovery_gather.output,
    output:
        report(
            RESULTS / "figures/kernel_recovery.png",
            "../report/kernel_recovery.rst",
            category="Extensions",
        ),
        RESULTS / "figures/kernel_recovery.pdf",
    log:
        LOGS / "figure_recovery.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


EXTENSION_TABLES += rules.recovery_gather.output
EXTENSION_FIGURES += rules.figure_recovery.output
