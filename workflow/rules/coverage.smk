COVERAGE = CONFIG["extensions"]["coverage"]
COVERAGE_SETTINGS = {
    "observers": OBSERVERS,
    "own": OWN_LINKS,
    "design": design_of(CONFIG),
    "passes": sorted(COVERAGE["other_passes"]),
    "seed": SEED,
}
COVERAGE_CODE = digest(*OBSERVER_CODE, "scoring", "studies/coverage/simulation.py")


rule coverage_simulate:
    """Compute the interval around the sharp bounds in a chunk of runs."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/coverage/{{first}}-{{last}}.parquet",
    params:
        settings=COVERAGE_SETTINGS,
        code=COVERAGE_CODE,
    log:
        f"{RESULTS}/logs/coverage_simulate/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/coverage_simulate/{{first}}-{{last}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/coverage_simulate.py"


rule coverage_table:
    """Summarise the interval's coverage and width."""
    input:
        parts=chunks(
            f"{RESULTS}/extensions/parts/coverage/{{first}}-{{last}}.parquet", COVERAGE["runs"], 50
        ),
    output:
        table=f"{RESULTS}/extensions/coverage.csv",
    params:
        settings=COVERAGE_SETTINGS,
        code=COVERAGE_CODE,
    log:
        f"{RESULTS}/logs/coverage_table.log",
    localrule: True
    script:
        "../../scripts/coverage_table.py"


rule coverage:
    """Measure how often the interval for the oracle's deviance holds the truth."""
    input:
        rules.coverage_table.output,
