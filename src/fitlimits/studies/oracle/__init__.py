"""The oracle paper's simulation study."""
