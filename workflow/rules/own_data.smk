rule own_analysis:
    """Run one command on one of the user's files."""
    input:
        lambda wildcards: own_inputs(RUN, SETTINGS["own_data"], wildcards.command, wildcards.name),
    output:
        RESULTS / "own_data/{command}/{name}.json",
        RESULTS / "own_data/{command}/{name}.csv",
        RESULTS / "own_data/{command}/{name}.png",
    log:
        LOGS / "own_data/{command}/{name}.log",
    conda:
        ENVIRONMENT
    shell:
        RUN_SCRIPT


OWN_RESULTS = [
    RESULTS / f"own_data/{command}/{name}.{kind}"
    for command, names in SETTINGS["own_data"].items()
    for name in names
    for kind in ("json", "csv", "png")
]
NO_OWN_FILES = "There is nothing to analyse: list your files under own_data in config.yaml."
