"""Spare the tests' short processes the search for garbage, which takes a quarter of their time."""

import atexit
import gc

gc.disable()
atexit.register(gc.freeze)  # or Python would collect once more as it ends
