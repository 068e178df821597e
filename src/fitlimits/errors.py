"""The one exception that means "fix your input" rather than "fix fitlimits"."""


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause and the remedy."""
