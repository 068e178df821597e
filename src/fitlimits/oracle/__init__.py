"""The lowest deviance that any model of yes/no responses could reach: pure computation."""
