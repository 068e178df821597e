"""The section `extensions.coverage` of the config."""

from fitlimits.settings import AnyOf, Passes, Runs, Section


class Settings(Section):
    runs: Runs = 400
    other_passes: AnyOf[Passes] = [5, 20]
