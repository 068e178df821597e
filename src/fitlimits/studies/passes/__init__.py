"""How estimates of the oracle's deviance improve with more passes."""
