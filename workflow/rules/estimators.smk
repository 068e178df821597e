from fitlimits.studies.estimators.settings import check_bounds

or_stop(check_bounds, CONFIG)
ESTIMATORS = CONFIG["extensions"]["estimators"]
ESTIMATORS_SETTINGS = {
    "sweep": {key: SWEEP[key] for key in ("seed", "signal_sd", "noise_sd", "lengthscale_bounds")},
    "sizes": sorted(ESTIMATORS["sizes"]),
    "ranges": sorted(ESTIMATORS["uniform_ranges"]),
    "datasets": ESTIMATORS["datasets"],
}
# A small study would spend most of its time starting jobs, so there one job takes several values.
ESTIMATORS_JOBS = in_groups(ESTIMATORS["lengthscales"], 5 if ESTIMATORS["datasets"] < 1000 else 1)
ESTIMATORS_CODE = [
    GP_CODE,
    digest("studies/estimators/simulation.py", "studies/estimators/local_bias.py"),
    digest("studies/verdict.py"),
]


rule estimators_simulate:
    """Try every estimator on datasets with each of these true length-scales."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/estimators/{{lengthscales}}.parquet",
        local_bias=f"{RESULTS}/extensions/parts/local_bias/{{lengthscales}}.parquet",
    params:
        settings=ESTIMATORS_SETTINGS,
        code=ESTIMATORS_CODE,
    log:
        f"{RESULTS}/logs/estimators_simulate/{{lengthscales}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/estimators_simulate/{{lengthscales}}.tsv"
    priority: 1  # a long job
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/estimators_simulate.py"


rule estimators_table:
    """Join the parts of each table."""
    input:
        parts=expand(
            f"{RESULTS}/extensions/parts/estimators/{{lengthscales}}.parquet",
            lengthscales=ESTIMATORS_JOBS,
        ),
        local_bias=expand(
            f"{RESULTS}/extensions/parts/local_bias/{{lengthscales}}.parquet",
            lengthscales=ESTIMATORS_JOBS,
        ),
    output:
        table=f"{RESULTS}/extensions/estimators.csv",
        local_bias=f"{RESULTS}/extensions/local_bias.csv",
    params:
        settings=ESTIMATORS_SETTINGS,
        code=ESTIMATORS_CODE,
    log:
        f"{RESULTS}/logs/estimators_table.log",
    localrule: True
    script:
        "../../scripts/estimators_table.py"


rule estimators_figures:
    """Draw the bias under each uniform prior, beside that of the paper's fit."""
    input:
        table=rules.estimators_table.output.table,
    output:
        gp_estimators=figure("estimators", "gp_estimators"),
    params:
        code=digest("studies/estimators", *PLOTTING),
    log:
        f"{RESULTS}/logs/estimators_figures.log",
    localrule: True
    script:
        "../../scripts/estimators_figures.py"


rule estimators:
    """Compare estimators of the length-scale on small data."""
    input:
        rules.estimators_table.output,
        rules.estimators_figures.output,
