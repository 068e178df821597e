"""Estimators of the lengthscale, side by side."""
