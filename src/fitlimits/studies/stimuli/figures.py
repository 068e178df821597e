"""The stimuli of the three experiments."""

from typing import Any

from matplotlib.figure import Figure

from fitlimits.plotting import BLUE, GREY, RED, TRUTH, legend_below, styled


@styled
def drawing_stimuli(sets: list[list[dict[str, Any]]]) -> Figure:
    """Draw each task's given points and hidden values, with one column for each set."""
    figure = Figure(figsize=(max(7, 4.5 * len(sets)), 0.8 + 1.4 * len(sets[0])))
    grid = figure.subplots(len(sets[0]), len(sets), squeeze=False)
    for column, tasks in zip(grid.T, sets, strict=True):
        for axes, task in zip(column, tasks, strict=True):
            axes.plot(task["given_x"], task["given_y"], "o", color=TRUTH, ms=3, label="Given")
            axes.plot(
                task["x"], task["hidden_y"], "o", color=GREY, mfc="none", ms=3, label="Hidden"
            )
            axes.axvline(task["x"][0], color=BLUE, linewidth=1, label="First judgment")
            axes.set(title=task["name"], ylabel="y", ylim=(-task["height"], task["height"]))
        column[-1].set_xlabel("x")
    legend_below(figure, grid[0, 0], 3)
    return figure


@styled
def ranking_stimuli(tasks: list[dict[str, Any]]) -> Figure:
    """Draw each dataset, as a column, under each of its curves."""
    rows = len(tasks[0]["curves"])
    figure = Figure(figsize=(1 + 2.3 * len(tasks), 0.6 + 1.2 * rows))
    grid = figure.subplots(rows, len(tasks), sharex=True, sharey="col", squeeze=False)
    for column, task in zip(grid.T, tasks, strict=True):
        for axes, curve in zip(column, task["curves"], strict=True):
            axes.plot(task["x"], curve["y"], color=RED)
            axes.plot(task["given_x"], task["given_y"], "o", color=TRUTH, ms=3)
        column[0].set_title(task["name"])
        column[-1].set_xlabel("x")
    for axes, curve in zip(grid[:, 0], tasks[0]["curves"], strict=True):
        axes.set_ylabel(curve["name"])
    return figure
