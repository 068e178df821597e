# Stands in for a --configfile of comments alone. See fitlimits/pipeline/arguments.py.
{}
