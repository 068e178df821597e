OWN_FILES = {}
for command, entries in SETTINGS["own_data"].items():
    for name, entry in entries.items():
        options = {key: value for key, value in entry.items() if key != "file"}
        # The file's hash notices a replacement that carries an older date.
        content = digest([Path(entry["file"])])
        stamp = RUN.settings(
            f"own_analysis.{command}.{name}", command=command, options=options, content=content
        )
        OWN_FILES[command, name] = [stamp, entry["file"]]


rule own_analysis:
    """Run one command on one of the user's files."""
    input:
        lambda wildcards: OWN_FILES[wildcards.command, wildcards.name],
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


OWN_RESULTS = [RESULTS / f"own_data/{command}/{name}.json" for command, name in OWN_FILES]
NO_OWN_FILES = "There is nothing to analyse: list your files under own_data in config.yaml."
