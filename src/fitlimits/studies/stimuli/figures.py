"""The stimuli of the three experiments."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from fitlimits.plotting import BLUE, GREY, RED, TRUTH, WIDTH, legend_below, styled


def _boxes(figure: Figure, rows: int, columns: int, left: float, below: float) -> np.ndarray:
    """Return panels without ticks, since the units mean nothing. The margins are in inches."""
    width, height = figure.get_size_inches()
    figure.set_layout_engine("none")  # measuring dozens of panels takes longer than drawing them
    edges = {"left": left / width, "right": 0.99, "bottom": below / height, "top": 1 - 0.3 / height}
    look: dict[str, Any] = {"xticks": [], "yticks": []}
    spacing = edges | {"wspace": 0.08, "hspace": 0.3}
    return figure.subplots(rows, columns, squeeze=False, subplot_kw=look, gridspec_kw=spacing)


@styled
def drawing_stimuli(sets: list[list[dict[str, Any]]]) -> Figure:
    """Draw each task's given points and hidden values, with one column for each set."""
    figure = Figure(figsize=(max(WIDTH, 2.75 * len(sets)), 0.8 + 0.9 * len(sets[0])))
    grid = _boxes(figure, len(sets[0]), len(sets), left=0.1, below=0.5)
    for column, (own, tasks) in enumerate(zip(grid.T, sets, strict=True), 1):
        for row, (axes, task) in enumerate(zip(own, tasks, strict=True), 1):
            axes.plot(task["given_x"], task["given_y"], "o", color=TRUTH, ms=2.5, label="Given")
            axes.plot(
                task["x"], task["hidden_y"], "o", color=GREY, mfc="none", ms=2.5, label="Hidden"
            )
            axes.axvline(task["x"][0], color=BLUE, linewidth=1, label="First judgment")
            name = task["name"].capitalize()
            axes.set_title(name if name.isalpha() else f"Set {column}, task {row}", y=1, pad=2)
            axes.set_ylim(-task["height"], task["height"])
    legend_below(figure, grid[0, 0], 3)
    return figure


@styled
def ranking_stimuli(tasks: list[dict[str, Any]]) -> Figure:
    """Draw each dataset, as a column, under each of its curves."""
    rows = len(tasks[0]["curves"])
    figure = Figure(figsize=(max(WIDTH, 1.1 + 1.1 * len(tasks)), 0.4 + 0.8 * rows))
    grid = _boxes(figure, rows, len(tasks), left=1.1, below=0.1)
    for number, (column, task) in enumerate(zip(grid.T, tasks, strict=True), 1):
        for axes, curve in zip(column, task["curves"], strict=True):
            axes.plot(task["x"], curve["y"], color=RED)
            axes.plot(task["given_x"], task["given_y"], "o", color=TRUTH, ms=3)
            axes.set_ylim(-task["height"], task["height"])
        column[0].set_title(f"Dataset {number}")
    for axes, curve in zip(grid[:, 0], tasks[0]["curves"], strict=True):
        axes.set_ylabel(_in_words(curve["log_factor"]), rotation=0, ha="right", va="center")
    return figure


def _in_words(log_factor: float | None) -> str:
    if log_factor is None:
        return "The true curve"
    return f"{np.exp(log_factor):.2g} × its\nlength-scale" if log_factor else "The chosen fit"
