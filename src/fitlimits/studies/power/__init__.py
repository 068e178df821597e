"""How often `ceiling` is right about a model: its level, power and coverage."""
