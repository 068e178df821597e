DIMENSIONS = CONFIG["extensions"]["dimensions"]
DIMENSIONS_SETTINGS = {
    "sweep": ESTIMATORS_SETTINGS["sweep"] | {"lengthscale": GP["lengthscale"]},
    "sizes": sorted(DIMENSIONS["sizes"]),
    "datasets": DIMENSIONS["datasets"],
}
# A small study would spend most of its time starting jobs, so there one job takes several values.
DIMENSIONS_JOBS = in_groups(DIMENSIONS["dimensions"], 4 if DIMENSIONS["datasets"] < 3000 else 1)
DIMENSIONS_CODE = [GP_CODE, digest("studies/dimensions/simulation.py")]


rule dimensions_simulate:
    """Fit datasets whose inputs have each of these numbers of dimensions."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/dimensions/{{dimensions}}.parquet",
    params:
        settings=DIMENSIONS_SETTINGS,
        code=DIMENSIONS_CODE,
    log:
        f"{RESULTS}/logs/dimensions_simulate/{{dimensions}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/dimensions_simulate/{{dimensions}}.tsv"
    priority: 1  # a long job
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/dimensions_simulate.py"


rule dimensions_table:
    """Join the parts into one table."""
    input:
        parts=expand(
            f"{RESULTS}/extensions/parts/dimensions/{{dimensions}}.parquet",
            dimensions=DIMENSIONS_JOBS,
        ),
    output:
        table=f"{RESULTS}/extensions/dimensions.csv",
    params:
        settings=DIMENSIONS_SETTINGS,
        code=DIMENSIONS_CODE,
    log:
        f"{RESULTS}/logs/dimensions_table.log",
    localrule: True
    script:
        "../../scripts/join_parts.py"


rule dimensions_figures:
    """Draw the bias against the number of dimensions."""
    input:
        table=rules.dimensions_table.output.table,
    output:
        gp_dimensions=figure("dimensions", "gp_dimensions"),
    params:
        code=digest("studies/dimensions", *PLOTTING),
    log:
        f"{RESULTS}/logs/dimensions_figures.log",
    localrule: True
    script:
        "../../scripts/dimensions_figures.py"


rule dimensions:
    """Measure how the bias of the length-scale grows with dimension."""
    input:
        rules.dimensions_table.output,
        rules.dimensions_figures.output,
