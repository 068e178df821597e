"""The command `lengthscale`."""
