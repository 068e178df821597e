"""The numbers of the report's section on testing a model against the oracle."""

from fitlimits.studies.reporting import percent
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design, the test's level and power, and the intervals' coverage."""
    table = results("extensions/power.csv")
    imperfect = table.query("model == 'imperfect'")
    true = table[(table["model"] == "oracle") & table["law"].isin(imperfect["law"])]
    return {
        "runs": str(config["extensions"]["power"]["runs"]),
        "experiments": str(imperfect["law"].nunique()),
        "lowest_share": percent(imperfect["true_variance_share"].min()),
        "highest_share": percent(imperfect["true_variance_share"].max()),
        "false_alarms": percent(true["rejected"].mean()),
        "lowest_power": percent(imperfect["rejected"].min()),
        "highest_power": percent(imperfect["rejected"].max()),
        "share_coverage": percent(imperfect["variance_share_coverage"].mean()),
        "gap_coverage": percent(imperfect["gap_coverage"].mean()),
    }
