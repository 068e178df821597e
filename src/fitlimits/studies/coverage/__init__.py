"""How often the interval around the sharp bounds holds the truth."""
