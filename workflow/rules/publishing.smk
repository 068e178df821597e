# Each file is an output of its own, since Snakemake empties a directory() of users' files too.
from fitlimits.pipeline.bundle import source_files
from fitlimits.pipeline.latex import check_scenario_names
from fitlimits.studies.oracle.settings import saved_runs
from fitlimits.studies.own_functions import places

PAPER = f"{RESULTS}/paper"
FURTHER = [study for study in STUDIES if study not in DEFAULT]


rule paper_numbers:
    """Write the report's numbers and captions as LaTeX macros."""
    input:
        rules.claims.output,
        lambda _: reported_results(),
        provenance=rules.provenance.output.provenance,
    output:
        numbers=f"{PAPER}/numbers.tex",
    params:
        studies=lambda _: reported_studies(),
        figures=lambda _: [Path(file).stem for file in paper_figures(reported_studies())],
        scenarios=lambda _: or_stop(check_scenario_names, SCENARIOS) or LAYOUTS,
        code=source_hash(),
    log:
        f"{RESULTS}/logs/paper_numbers.log",
    localrule: True
    script:
        "../../scripts/paper_numbers.py"


rule paper_floats:
    """Write the default studies' and the scenarios' tables as booktabs, and copy their figures."""
    input:
        DEFAULT_RESULTS,
        provenance=rules.provenance.output.provenance,
    output:
        tables=paper_tables(DEFAULT),
        figures=paper_figures(DEFAULT),
        scenarios=expand(f"{PAPER}/scenarios/{{name}}.{{end}}", name=SCENARIOS, end=["tex", "pdf"]),
    params:
        studies=DEFAULT,
        scenarios=LAYOUTS,
        code=source_hash(),
    log:
        f"{RESULTS}/logs/paper_floats.log",
    localrule: True
    script:
        "../../scripts/paper_floats.py"


rule paper_further_floats:
    """Write the further studies' tables as booktabs, and copy their figures."""
    input:
        DEFAULT_RESULTS,
        FURTHER_RESULTS,
        rules.claims.output,
        provenance=rules.provenance.output.provenance,
    output:
        tables=paper_tables(FURTHER),
        figures=paper_figures(FURTHER),
        mark=f"{PAPER}/.extensions",  # which stays when the others are removed as outdated
    params:
        studies=FURTHER,
        code=source_hash(),
    log:
        f"{RESULTS}/logs/paper_further_floats.log",
    localrule: True
    script:
        "../../scripts/paper_floats.py"


# A manuscript may use what paper/ has once held, so the further studies stay in it.
PAPER_HAS_FURTHER = any(Path(file).exists() for file in rules.paper_further_floats.output)


rule paper:
    """Write the report's numbers, tables and figures for a manuscript in LaTeX."""
    input:
        lambda _: paper_files(),


rule oracle_trials:
    """Save every simulated trial of the oracle study."""
    input:
        rules.oracle_gather.output.runs,  # so that the trials are always those behind this table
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
        rules.gp_gather.output.fits,  # so that the series are always those behind this table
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
    """Archive the report's results, and those of `paper` and `datasets`, with their source."""
    input:
        VERDICTS_AND_REPORT,
        lambda _: reported_results(),
        lambda _: paper_and_datasets(),
    output:
        archive=f"{RESULTS}/bundle.zip",
    params:
        own={place: os.path.relpath(file) for place, file in places(SIMULATED).items()},
        source=lambda _: content_hash(file for _, file in source_files()),
        code=source_hash(),
    log:
        f"{RESULTS}/logs/bundle.log",
    localrule: True
    script:
        "../../scripts/bundle.py"


# A partial run removes these rules' files, if it changes what they were made from.
DERIVED = [
    *(rules.claims, rules.report, rules.oracle_trials, rules.gp_datasets, rules.bundle),
    *(rules.paper_numbers, rules.paper_floats, rules.paper_further_floats),
]
