POWER = CONFIG["extensions"]["power"]
POWER_SETTINGS = {"seed": SEED}
POWER_CODE = digest(
    "oracle",
    "scoring",
    "studies/power/experiments.py",
    "studies/power/observers.py",
    "studies/power/simulation.py",
)


rule power_simulate:
    """Score a true and an imperfect model in a chunk of runs of one design."""
    input:
        KNOWN_SINCE,
    output:
        rows=f"{RESULTS}/extensions/parts/power/{{stimuli}}x{{passes}}/{{first}}-{{last}}.parquet",
    params:
        settings=POWER_SETTINGS,
        code=POWER_CODE,
    log:
        f"{RESULTS}/logs/power_simulate/{{stimuli}}x{{passes}}/{{first}}-{{last}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/power_simulate/{{stimuli}}x{{passes}}/{{first}}-{{last}}.tsv"
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    script:
        "../../scripts/power_simulate.py"


rule power_table:
    """Summarise the rates of rejection, and the intervals' coverage and width."""
    input:
        parts=[
            chunks(
                f"{RESULTS}/extensions/parts/power/{{stimuli}}x{{passes}}/{{first}}-{{last}}.parquet",
                POWER["runs"],
                50,
                stimuli=stimuli,
                passes=passes,
            )
            for stimuli, passes in sorted(POWER["designs"])
        ],
    output:
        table=f"{RESULTS}/extensions/power.csv",
    params:
        settings=POWER_SETTINGS,
        code=POWER_CODE,
    log:
        f"{RESULTS}/logs/power_table.log",
    localrule: True
    script:
        "../../scripts/power_table.py"


rule power_figures:
    """Draw how often each model is rejected."""
    input:
        table=rules.power_table.output.table,
    output:
        oracle_power=figure("power", "oracle_power"),
    params:
        code=digest("studies/power", *PLOTTING),
    log:
        f"{RESULTS}/logs/power_figures.log",
    localrule: True
    script:
        "../../scripts/power_figures.py"


rule power:
    """Measure the level, power and coverage of the verdicts of `fitlimits ceiling`."""
    input:
        rules.power_table.output,
        rules.power_figures.output,
