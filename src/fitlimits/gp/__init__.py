"""Gaussian processes: pure computation, arrays in and out.

`process` is the textbook model and `kernels` has its correlations. `prefixes` runs the paper's fit,
which is `local_fit` applied to a `likelihood`. `solvers` does the linear algebra.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
