"""The commands, one folder each, as functions from a DataFrame to Results.

A folder holds options.py, public.py (the function that users call), analysis.py, result.py,
table.py (what is printed) and plot.py.
"""

COMMANDS = ("ceiling", "plan", "lengthscale", "kernel", "ranks")
