"""The first paper's method: the lowest deviance that any model of choices could reach.

An observer gives each answer to a stimulus with some probability μ. The oracle is the model that
knows μ, and a pass is one showing of a stimulus. `consistency` has the bounds on its deviance, and
`recipe` and `beta` the estimate.
"""
