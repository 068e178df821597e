"""The command line. Commands import their work when called, so that `--help` is instant."""
