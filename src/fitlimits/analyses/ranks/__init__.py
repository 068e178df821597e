"""The command `ranks`."""
