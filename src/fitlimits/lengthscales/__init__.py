"""The recommended estimate of a series' lengthscale, from the choice of a model to a forecast.

`assessment.assess` is the entry point, and docs/methods/lengthscale.md gives the method. The model
is y = Bβ + f(x) + noise, where the columns of B span the mean and f is a Gaussian process.

- `gross_errors` finds readings to leave out. `cycles`, `offsets` and `curves` search under
  `trials`, and `proposals` gathers what they find.
- `readings` holds a series, `means` builds B, and `surfaces` evaluates the likelihood.
- `grids`, `fitting` and `posterior` maximise and integrate it, under `priors`.
- `selection` gives one posterior over the kernels and means.
- `checks`, `bootstrap` and `prediction` work from the result.

The name is plural because `fitlimits.lengthscale` is the public function.
"""
