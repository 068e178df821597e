"""The lowest deviance that any model of choices could reach: pure computation.

An observer gives each answer to a stimulus with some probability μ. The oracle is the model that
knows μ, and a pass is one showing of a stimulus. `scoring` is the place to start reading, and
docs/methods/oracle.md has the formulas.
"""
