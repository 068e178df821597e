"""The papers' claims, each with a rule that turns result tables into a verdict."""
