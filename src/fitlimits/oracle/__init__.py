"""The lowest deviance that any model of choices could reach: pure computation."""
