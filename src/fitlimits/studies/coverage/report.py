"""The numbers and table of the report's section on the interval around the oracle's deviance."""

from fitlimits.studies.reporting import Table, fixed, percent, plus_minus
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the range of the interval's coverage."""
    coverage = results("extensions/coverage.csv")["coverage"]
    return {"lowest": percent(coverage.min()), "highest": percent(coverage.max())}


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the coverage and the width for each distribution of μ."""
    table = Table(
        "How often the 95% interval held the exact deviance, in "
        f"{config['extensions']['coverage']['runs']} runs.",
        ["Case", "Passes", "Held, %", "Mean width, a trial"],
        [
            [
                row.law.replace("model", "observer").replace(" at ", ", consistency ").capitalize(),
                str(row.passes),
                plus_minus(100 * row.coverage, 100 * row.coverage_se, 1),
                fixed(row.width, 3),
            ]
            for row in results("extensions/coverage.csv").itertuples()
        ],
    )
    return {"coverage_table": table}
