from fitlimits.pipeline.own_files import own_inputs

OWN_RESULTS = [
    RESULTS / f"own_data/{command}/{name}.{kind}"
    for command, names in CONFIG["own_data"].items()
    for name in names
    for kind in ("json", "csv", "png")
]
NO_OWN_FILES = "There is nothing to analyse: list your files under own_data in config.yaml."


# Run one command on the files of one entry.
use rule job as own_analysis with:
    input:
        unpack(lambda entry: own_inputs(RUN, CONFIG["own_data"], entry.command, entry.name)),
    output:
        json=RESULTS / "own_data/{command}/{name}.json",
        table=RESULTS / "own_data/{command}/{name}.csv",
        figure=RESULTS / "own_data/{command}/{name}.png",
