"""The command `ceiling`."""
