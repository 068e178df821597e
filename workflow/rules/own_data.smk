OWN_DATA = CONFIG["own_data"]
OWN_RESULTS = [
    f"{RESULTS}/own_data/{command}/{name}.{kind}"
    for command, names in OWN_DATA.items()
    for name in names
    for kind in ("json", "csv", "png")
]


rule own_analysis:
    """Run one command on the files of one entry under own_data."""
    input:
        KNOWN_SINCE,
        files=lambda entry: list(map(local, data_of(entry))),
        predict=lambda entry: list(map(local, data_of(entry, "predict"))),
    output:
        json=f"{RESULTS}/own_data/{{command}}/{{name}}.json",
        table=f"{RESULTS}/own_data/{{command}}/{{name}}.csv",
        figure=f"{RESULTS}/own_data/{{command}}/{{name}}.png",
    params:
        options=lambda entry: OWN_DATA[entry.command][entry.name],
        data=lambda entry: data_of(entry) | data_of(entry, "predict"),  # a new file may have an old date
        code=digest(*METHODS, "analyses", "tables", "settings.py", "plotting.py"),
    log:
        f"{RESULTS}/logs/own_analysis/{{command}}/{{name}}.log",
    benchmark:
        f"{RESULTS}/benchmarks/own_analysis/{{command}}/{{name}}.tsv"
    resources:
        mem_mb=growing(2000),
        runtime=growing(30),
    script:
        "../../scripts/own_analysis.py"


rule own_data:
    """Analyse your own files, which config.yaml lists under own_data."""
    input:
        lambda _: OWN_RESULTS
        or stop("There is nothing to analyse: list your files under own_data in config.yaml."),
