"""Whether the verdicts depend on what we chose where the papers are silent."""
