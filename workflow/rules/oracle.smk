from fitlimits.studies.oracle.settings import design_of, observer_names

ORACLE = CONFIG["oracle"]
OBSERVERS = {"models": ORACLE["models"], "consistencies": ORACLE["consistencies"]}
OWN_LINKS = own_hashes(OBSERVERS)  # so that an edit to the user's file reruns what used it
ORACLE_SETTINGS = {**OBSERVERS, "own": OWN_LINKS, "design": design_of(CONFIG), "seed": SEED}
ORACLE_CODE = digest(*OBSERVER_CODE, "studies/oracle/simulation.py", "studies/oracle/theory.py")


rule oracle_calibration:
    """Solve for each observer's parameters, and tabulate what needs no simulation."""
    input:
        KNOWN_SINCE,
    output:
        calibration=f"{RESULTS}/oracle/calibration.csv",
        bounds=f"{RESULTS}/oracle/bounds.csv",
        sampling_range=f"{RESULTS}/oracle/sampling_range.csv",
        prior=f"{RESULTS}/oracle/prior.csv",
    params:
        observers=OBSERVERS,
        own=OWN_LINKS,
        design=design_of(CONFIG),
        code=ORACLE_CODE,
    log:
        f"{RESULTS}/logs/oracle_calibration.log",
    priority: 1  # this study has the longest chain of jobs
    localrule: True
    script:
        "../../scripts/oracle_calibration.py"


rule oracle_simulate:
    """Simulate a chunk of runs of every calibrated observer."""
    input:
        calibration=rules.oracle_calibration.output.calibration,
    output:
        runs=f"{RESULTS}/oracle/parts/{{first}}-{{last}}.csv",
    params:
        settings=ORACLE_SETTINGS,
        code=ORACLE_CODE,
    log:
        f"{RESULTS}/logs/oracle_simulate/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/oracle_simulate/{{first}}-{{last}}.tsv"
    priority: 1
    resources:
        mem_mb=growing(500),
        runtime=growing(15),
    script:
        "../../scripts/oracle_simulate.py"


rule oracle_gather:
    """Join the chunks of runs, average over them, estimate p(μ), and count rare exceptions."""
    input:
        calibration=rules.oracle_calibration.output.calibration,
        parts=chunks(
            f"{RESULTS}/oracle/parts/{{first}}-{{last}}.csv", ORACLE["runs"], ORACLE["chunk_size"]
        ),
    output:
        runs=f"{RESULTS}/oracle/runs.csv",
        summary=f"{RESULTS}/oracle/summary.csv",
        long_run=f"{RESULTS}/oracle/long_run.csv",
        mu=f"{RESULTS}/oracle/mu.csv",
        exceptions=f"{RESULTS}/oracle/exceptions.csv",
    params:
        settings=ORACLE_SETTINGS,
        code=[ORACLE_CODE, digest("studies/oracle/mu.py", "studies/oracle/exceptions.py")],
    log:
        f"{RESULTS}/logs/oracle_gather.log",
    localrule: True
    script:
        "../../scripts/oracle_gather.py"


rule oracle_figures:
    """Draw the oracle's deviance beside its estimates, their errors, and p(μ)."""
    input:
        summary=rules.oracle_gather.output.summary,
        long_run=rules.oracle_gather.output.long_run,
        mu=rules.oracle_gather.output.mu,
    output:
        oracle_deviance=figure("oracle", "oracle_deviance"),
        oracle_errors=figure("oracle", "oracle_errors"),
        oracle_mu=figure("oracle", "oracle_mu"),
    params:
        names=observer_names(CONFIG),
        code=digest(*OBSERVER_CODE, "studies/oracle", *PLOTTING),
    log:
        f"{RESULTS}/logs/oracle_figures.log",
    localrule: True
    script:
        "../../scripts/oracle_figures.py"


rule oracle:
    """Reproduce the tables and figures of the paper on the oracle."""
    input:
        rules.oracle_calibration.output,
        rules.oracle_gather.output,
        rules.oracle_figures.output,
