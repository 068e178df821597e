"""The one exception that means "fix your input" rather than "fix fitlimits"."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause and the remedy."""


def stop(message: object) -> NoReturn:
    """End the run before any job. Snakemake would add a traceback to an exception."""
    print(message, file=sys.stderr)
    sys.exit(2)


def or_stop(check: Callable[..., T], *arguments: Any) -> T:
    """Return what `check` does, or stop with the message of its InputError."""
    try:
        return check(*arguments)
    except InputError as error:
        stop(error)
