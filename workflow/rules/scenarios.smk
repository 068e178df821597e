from fitlimits.pipeline.scenarios import scenario_cells

SCENARIOS, SCENARIO_FIGURES = {}, {}
for name, scenario in CONFIG["scenarios"].items():
    cells = or_stop(scenario_cells, CONFIG, name)
    SCENARIOS[name] = grid_inputs(RUN, f"scenarios.{name}", cells)
    SCENARIO_FIGURES[name] = RUN.settings(
        f"{scenario['study']}.scenario.{name}",
        keys=list(scenario["vary"]),
        first=cells[0].settings,
    )

SCENARIO_RESULTS = [
    RESULTS / f"scenarios/{name}/{file}"
    for name in SCENARIOS
    for file in ("summary.csv", "figure.png", "figure.pdf")
]
NO_SCENARIOS = "There is nothing to run: list some under scenarios in config.yaml."


# Join the cells of one scenario.
use rule local_job as scenario_summary with:
    input:
        unpack(lambda wildcards: SCENARIOS[wildcards.name]),
    output:
        table=RESULTS / "scenarios/{name}/summary.csv",


use rule local_job as scenario_figure with:
    input:
        settings=lambda wildcards: SCENARIO_FIGURES[wildcards.name],
        summary=rules.scenario_summary.output.table,
    output:
        figure=multiext(str(RESULTS / "scenarios/{name}/figure"), ".png", ".pdf"),
