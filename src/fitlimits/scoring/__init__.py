"""What `ceiling` adds to the oracle: any design, intervals, and models scored against it.

`verdicts` is the place to start reading, and docs/methods/scoring.md has the methods.
"""
