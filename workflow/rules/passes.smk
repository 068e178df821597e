PASSES = CONFIG["extensions"]["passes"]
PASSES_SETTINGS = {
    "observers": OBSERVERS,
    "own": OWN_LINKS,
    "trials": PASSES["trials"],
    "seed": SEED,
}
PASSES_CODE = digest(
    *OBSERVER_CODE, "scoring", "studies/passes/simulation.py", "studies/passes/entropy.py"
)


rule passes_simulate:
    """Simulate a chunk of runs of every observer, with the trials spent on this many passes."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/passes/{{passes}}/{{first}}-{{last}}.parquet",
    params:
        settings=PASSES_SETTINGS,
        code=PASSES_CODE,
    log:
        f"{RESULTS}/logs/passes_simulate/{{passes}}/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/passes_simulate/{{passes}}/{{first}}-{{last}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/passes_simulate.py"


rule passes_table:
    """Summarise each estimate's errors."""
    input:
        parts=[
            chunks(
                f"{RESULTS}/extensions/parts/passes/{{passes}}/{{first}}-{{last}}.parquet",
                PASSES["runs"],
                50,
                passes=passes,
            )
            for passes in sorted(PASSES["passes"])
        ],
    output:
        table=f"{RESULTS}/extensions/passes.csv",
    params:
        settings=PASSES_SETTINGS,
        code=PASSES_CODE,
    log:
        f"{RESULTS}/logs/passes_table.log",
    localrule: True
    script:
        "../../scripts/passes_table.py"


rule passes_figures:
    """Draw each estimate's error against the number of passes."""
    input:
        table=rules.passes_table.output.table,
    output:
        oracle_passes=figure("passes", "oracle_passes"),
    params:
        code=digest("studies/passes", *PLOTTING),
    log:
        f"{RESULTS}/logs/passes_figures.log",
    localrule: True
    script:
        "../../scripts/passes_figures.py"


rule passes:
    """Measure how more passes help the estimates of the oracle's deviance."""
    input:
        rules.passes_table.output,
        rules.passes_figures.output,
