"""The stimuli of the three human experiments."""
