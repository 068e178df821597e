"""The commands, as functions from a DataFrame to Results."""
