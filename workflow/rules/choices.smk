# Each choice is a cell of the study `claims`, which scenarios.smk computes.
from fitlimits.studies.choices.settings import choice_cells

CHOICE_GRID = {"(choices)": choice_cells(CONFIG)}  # under a name that no scenario can have


rule choices_table:
    """Give each claim's verdict under each choice, which is ours if the choice cannot touch it."""
    input:
        claims=f"{RESULTS}/claims.csv",
        cells=lambda _: [f"{RESULTS}/cells/{file}" for file in PLAN.files["(choices)"]],
    output:
        table=f"{RESULTS}/extensions/choices.csv",
    params:
        labels=lambda _: PLAN.labels["(choices)"],
        code=digest(),
    log:
        f"{RESULTS}/logs/choices_table.log",
    localrule: True
    script:
        "../../scripts/choices_table.py"


rule choices:
    """Judge the claims again under each defensible alternative to our choices."""
    input:
        rules.choices_table.output,
