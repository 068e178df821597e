from fitlimits.pipeline.bundle import source_files
from fitlimits.studies.oracle.settings import saved_runs


rule paper:
    """Write the report's numbers as LaTeX macros, its tables as booktabs, and its figures."""
    input:
        rules.claims.output,
        lambda _: [file for file in reported_results() if file.endswith(".csv")],
        figures=lambda _: [
            file
            for file in reported_results()
            if file.endswith(".pdf") and file not in SCENARIO_RESULTS
        ],
        provenance=rules.provenance.output.provenance,
    output:
        numbers=f"{RESULTS}/paper/numbers.tex",
        tables=directory(f"{RESULTS}/paper/tables"),
        figures=directory(f"{RESULTS}/paper/figures"),
    params:
        studies=lambda _: reported_studies(),
        code=source_hash(),
    log:
        f"{RESULTS}/logs/paper.log",
    localrule: True
    script:
        "../../scripts/paper.py"


rule oracle_trials:
    """Save every simulated trial of the oracle study."""
    input:
        calibration=rules.oracle_calibration.output.calibration,
    output:
        trials=f"{RESULTS}/oracle/trials.parquet",
    params:
        settings=ORACLE_SETTINGS,
        runs=lambda _: or_stop(saved_runs, CONFIG),
        code=[ORACLE_CODE, digest("studies/oracle/trials.py")],
    log:
        f"{RESULTS}/logs/oracle_trials.log",
    benchmark:
        f"{RESULTS}/benchmarks/oracle_trials.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/oracle_trials.py"


rule gp_datasets:
    """Save every simulated series of the study of under-fitting."""
    input:
        KNOWN_SINCE,
    output:
        datasets=f"{RESULTS}/gp/datasets.parquet",
    params:
        settings=GP_SETTINGS,
        datasets=max(GP["datasets"]),
        code=[GP_CODE, digest("studies/gp/datasets.py")],
    log:
        f"{RESULTS}/logs/gp_datasets.log",
    benchmark:
        f"{RESULTS}/benchmarks/gp_datasets.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/gp_datasets.py"


rule datasets:
    """Save the simulated trials and series, in a form that the commands read."""
    input:
        rules.oracle_trials.output,
        rules.gp_datasets.output,


rule bundle:
    """Archive the report's results, and `paper` and `datasets` if asked for, with their source."""
    input:
        VERDICTS_AND_REPORT,
        lambda _: reported_results(),
        lambda _: rules.paper.output if is_target(rules.paper) else [],
        lambda _: rules.datasets.input if is_target(rules.datasets) else [],
    output:
        archive=f"{RESULTS}/bundle.zip",
    params:
        source=lambda _: content_hash(file for _, file in source_files()),
        code=source_hash(),
    log:
        f"{RESULTS}/logs/bundle.log",
    localrule: True
    script:
        "../../scripts/bundle.py"
