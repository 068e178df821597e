"""The studies of the workflow. Each folder holds its settings, simulation, claims and figures."""
