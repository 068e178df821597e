"""The numbers of the report's section on passes."""

from fitlimits.studies.reporting import fixed, listed
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design, and the width of the interval at each number of passes."""
    rows = results("extensions/passes.csv").query("estimator == 'beta'")
    return {
        "trials": str(config["extensions"]["passes"]["trials"]),
        "passes": listed(rows["passes"]),
        "widths": listed(fixed(width, 2) for width in rows["interval_width"]),
    }
