"""Collect garbage seldom in the tests' short processes, which mostly import libraries."""

import gc

gc.set_threshold(200_000)
