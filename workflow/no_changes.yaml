# Stands in for a --configfile of comments alone. See fitlimits/cli/reproduce.py.
{}
