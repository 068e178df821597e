"""Whether a known kernel is recovered from simulated people."""
