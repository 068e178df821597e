"""The recommended estimate of a series' length-scale: priors, posterior, checks and prediction.

The name is plural because `fitlimits.lengthscale` is the public function.
"""
