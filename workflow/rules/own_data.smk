def own_inputs(wildcards):
    """Look at a file only if it is asked for, so that a missing one blocks no other target."""
    command, name = wildcards.command, wildcards.name
    options = dict(SETTINGS["own_data"][command][name])
    file = Path(options.pop("file")).expanduser()
    if not file.is_file():
        stop(f"own_data.{command}.{name}.file: there is no file {file}.")
    # The file's hash notices a replacement that carries an older date.
    stamp = RUN.settings(
        f"own_analysis.{command}.{name}", command=command, options=options, content=digest([file])
    )
    return [stamp, file]


rule own_analysis:
    """Run one command on one of the user's files."""
    input:
        own_inputs,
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
    RESULTS / f"own_data/{command}/{name}.json"
    for command, names in SETTINGS["own_data"].items()
    for name in names
]
NO_OWN_FILES = "There is nothing to analyse: list your files under own_data in config.yaml."
