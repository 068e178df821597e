"""The commands, one folder each, as functions from a DataFrame to Results.

A folder holds options.py, result.py, analysis.py, table.py (what is printed) and plot.py.
"""

COMMANDS = ("ceiling", "plan", "lengthscale", "kernel", "ranks")
