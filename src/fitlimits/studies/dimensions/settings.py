"""The section `extensions.dimensions` of the config."""

from fitlimits.settings import Dimensions, Runs, Section, Several, Size


class Settings(Section):
    dimensions: Several[Dimensions] = [1, 2, 4, 8]
    sizes: Several[Size] = [5, 10, 20, 40]
    datasets: Runs = 1000
