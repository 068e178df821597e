"""The numbers of the report's section on learning a kernel from drawn curves."""

from fitlimits.studies.reporting import fixed, listed
from fitlimits.studies.verdict import Config, Tables


def numbers(results: Tables, config: Config) -> dict[str, str]:
    """Return the learned kernel's error for each number of people, averaged over the kernels."""
    errors = results("extensions/recovery.csv").groupby("people")["kernel_error"].mean()
    return {"people": listed(errors.index), "errors": listed(fixed(error, 3) for error in errors)}
