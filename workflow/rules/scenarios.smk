from fitlimits.pipeline.batches import Plan
from fitlimits.pipeline.digests import source_hash
from fitlimits.pipeline.scenarios import scenario_cells

SCENARIOS = CONFIG["scenarios"]
PLAN = Plan({name: or_stop(scenario_cells, CONFIG, name) for name in SCENARIOS} | CHOICE_GRID)
CELL_CODE = {
    "gp": [GP_CODE, digest("studies/gp/scenario.py", "studies/gp/summary.py")],
    "oracle": [ORACLE_CODE, digest("studies/oracle/scenario.py")],
    "claims": source_hash(),
}
SCENARIO_RESULTS = expand(
    f"{RESULTS}/scenarios/{{name}}/{{file}}",
    name=list(SCENARIOS),
    file=["summary.csv", "figure.png", "figure.pdf"],
)
# What a scenario's figure and table need to know besides its summary.
LAYOUTS = {
    name: {
        "study": own["study"],
        "varied": list(own["vary"]),
        "first": PLAN.grids[name][0].settings,
    }
    for name, own in SCENARIOS.items()
}
if PLAN.jobs > MAX_JOBS:
    stop(f"The scenarios need over {MAX_JOBS:,} jobs. Make them smaller.")


rule scenario_batch:
    """Compute a small cell of a scenario or, in a large grid, several."""
    input:
        KNOWN_SINCE,
    output:
        table=f"{RESULTS}/cells/{{study}}/batches/{{key}}.parquet",
    params:
        cells=lambda batch: PLAN.batches[batch.key],
        code=lambda batch: CELL_CODE[batch.study],
    log:
        f"{RESULTS}/logs/scenario_batch/{{study}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/scenario_batch/{{study}}/{{key}}.tsv"
    wildcard_constraints:
        study="gp|oracle",
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/scenario_batch.py"


rule scenario_chunk:
    """Simulate a chunk of the runs or datasets of a large cell."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/cells/{{study}}/parts/{{key}}/{{first}}-{{last}}.parquet",
    params:
        settings=lambda cell: PLAN.large[cell.key].settings,
        code=lambda cell: CELL_CODE[cell.study],
    log:
        f"{RESULTS}/logs/scenario_chunk/{{study}}/{{key}}/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/scenario_chunk/{{study}}/{{key}}/{{first}}-{{last}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/scenario_chunk.py"


rule scenario_gather:
    """Summarise the chunks of a large cell."""
    input:
        parts=lambda cell: chunks(
            f"{RESULTS}/cells/{{study}}/parts/{{key}}/{{first}}-{{last}}.parquet",
            PLAN.large[cell.key].replicates,
            PLAN.large[cell.key].chunk_size,
            **cell,
        ),
    output:
        table=f"{RESULTS}/cells/{{study}}/large/{{key}}.parquet",
    params:
        settings=lambda cell: PLAN.large[cell.key].settings,
        code=lambda cell: CELL_CODE[cell.study],
    log:
        f"{RESULTS}/logs/scenario_gather/{{study}}/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/scenario_gather/{{study}}/{{key}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/scenario_gather.py"


rule scenario_claims:
    """Judge the claims under one cell's config."""
    input:
        KNOWN_SINCE,
    output:
        table=f"{RESULTS}/cells/claims/batches/{{key}}.parquet",
    params:
        cells=lambda batch: PLAN.batches[batch.key],
        code=CELL_CODE["claims"],
    log:
        f"{RESULTS}/logs/scenario_claims/{{key}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/scenario_claims/{{key}}.tsv"
    priority: 1  # long jobs
    resources:
        mem_mb=growing(1500),
        runtime=growing(30),
    script:
        "../../scripts/scenario_claims.py"


rule scenario_summary:
    """Join the cells of a scenario, each with its varied values in front."""
    input:
        cells=lambda scenario: [f"{RESULTS}/cells/{file}" for file in PLAN.files[scenario.name]],
    output:
        table=f"{RESULTS}/scenarios/{{name}}/summary.csv",
    params:
        labels=lambda scenario: PLAN.labels[scenario.name],
        code=lambda scenario: CELL_CODE[SCENARIOS[scenario.name]["study"]],
    log:
        f"{RESULTS}/logs/scenario_summary/{{name}}.log",
    localrule: True
    script:
        "../../scripts/scenario_summary.py"


rule scenario_figure:
    """Draw a scenario's cells as small multiples."""
    input:
        summary=rules.scenario_summary.output.table,
    output:
        figure=multiext(f"{RESULTS}/scenarios/{{name}}/figure", ".png", ".pdf"),
    params:
        layout=lambda scenario: LAYOUTS[scenario.name],
        code=digest("oracle", "studies", *PLOTTING),
    log:
        f"{RESULTS}/logs/scenario_figure/{{name}}.log",
    localrule: True
    script:
        "../../scripts/scenario_figure.py"


rule scenarios:
    """Run the grids of settings that config.yaml lists under scenarios."""
    input:
        lambda _: SCENARIO_RESULTS
        or stop("There is nothing to run: list some under scenarios in config.yaml."),
