"""The numbers and table of the report's section on dimensions."""

from fitlimits.studies.reporting import Table, fixed, percent
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the design."""
    return {"datasets": str(config["extensions"]["dimensions"]["datasets"])}


def tables(results: Tables, config: Config) -> dict[str, Table]:
    """Return the bias and the runaway share in each dimension, averaged over the settings."""
    grouped = results("extensions/dimensions.csv").groupby(["lengthscales", "dimension"])
    means = grouped[["bias", "median_bias", "runaway_share"]].mean()
    kinds = {"separate": "One each", "shared": "Shared"}
    table = Table(
        "The fitted log length-scale less the truth's, averaged over both cubes and all numbers of "
        "points. A fit runs away if any of its length-scales does.",
        ["Length-scales", "Dimensions", "Mean, or bias", "Median", "Run away"],
        [
            [kinds[kind], str(dimension), fixed(bias, 2), fixed(median, 2), percent(runaways, 0)]
            for (kind, dimension), bias, median, runaways in means.itertuples()
        ],
    )
    return {"dimensions_table": table}
