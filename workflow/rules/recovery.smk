RECOVERY = CONFIG["extensions"]["recovery"]
RECOVERY_SETTINGS = {"runs": RECOVERY["runs"], "seed": SEED}
RECOVERY_CODE = digest("gp", "jit", "human_kernel", "studies/recovery/simulation.py")


rule recovery_simulate:
    """Learn a known kernel of this family from the curves of so many simulated people."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/recovery/{{family}}/{{people}}.parquet",
    params:
        settings=RECOVERY_SETTINGS,
        code=RECOVERY_CODE,
    log:
        f"{RESULTS}/logs/recovery_simulate/{{family}}/{{people}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/recovery_simulate/{{family}}/{{people}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/recovery_simulate.py"


rule recovery_table:
    """Join the parts into one table."""
    input:
        parts=expand(
            f"{RESULTS}/extensions/parts/recovery/{{family}}/{{people}}.parquet",
            family=["rbf", "rational_quadratic", "spectral_mixture"],
            people=sorted(RECOVERY["people"]),
        ),
    output:
        table=f"{RESULTS}/extensions/recovery.csv",
    params:
        settings=RECOVERY_SETTINGS,
        code=RECOVERY_CODE,
    log:
        f"{RESULTS}/logs/recovery_table.log",
    localrule: True
    script:
        "../../scripts/join_parts.py"


rule recovery_figures:
    """Draw the learned kernel's error against the number of people."""
    input:
        table=rules.recovery_table.output.table,
    output:
        kernel_recovery=figure("recovery", "kernel_recovery"),
    params:
        code=digest("studies/recovery", *PLOTTING),
    log:
        f"{RESULTS}/logs/recovery_figures.log",
    localrule: True
    script:
        "../../scripts/recovery_figures.py"


rule recovery:
    """Measure how well `fitlimits kernel` recovers a known kernel."""
    input:
        rules.recovery_table.output,
        rules.recovery_figures.output,
