"""The numbers and table of the report's section on dimensions."""

from fitlimits.studies.reporting import Table, fixed, percent
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design."""
    return {"datasets": str(config["extensions"]["dimensions"]["datasets"])}


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the bias in each setting and dimension, with the share of fits that it leaves out."""
    table, kinds = (
        results("extensions/dimensions.csv"),
        {"separate": "One each", "shared": "Shared"},
    )
    rows = [
        [
            f"{kinds[kind]}, {design.replace('_', ' ')}, n = {n}",
            *(f"{fixed(at.bias, 2)} ({percent(at.no_signal_share, 0)})" for at in own.itertuples()),
        ]
        for (kind, design, n), own in table.groupby(["lengthscales", "design", "n"])
    ]
    headings = [
        "Length-scales, cube and points",
        *(f"d = {d}" for d in table["dimension"].unique()),
    ]
    caption = (
        "The bias in d dimensions. In brackets is the share of fits that find only noise, and are "
        "left out."
    )
    return {"dimensions_table": Table(caption, headings, rows)}
