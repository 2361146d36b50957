"""The views that can stand in the plot's place."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_lab.run.setup import Setup
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views import (
    error,
    least_squares,
    network,
    neuron,
    plot,
    separability,
    weight_space,
)


class View(NamedTuple):
    title: str
    about: str
    draw: Callable[[Box, Lab], None]
    suits: Callable[[Setup], bool] = lambda _: True


VIEWS = {
    "plot": View("Plot", "The examples and the boundary", plot.draw),
    "weights": View("Weight space", "The error over two weights, and the path", weight_space.draw),
    "error": View("Error", "Empirical and true error over time", error.draw),
    "neuron": View("Neuron", "Inputs, weights, sum and activation", neuron.draw),
    "network": View(
        "Network", "Units and weights", network.draw, lambda s: s.settings.rule == "network"
    ),
    "separability": View(
        "Separability",
        "The best margin, or why there is none",
        separability.draw,
        lambda s: s.data.classes is not None,
    ),
    "least-squares": View(
        "Least squares",
        "The line without search",
        least_squares.draw,
        lambda s: s.settings.rule == "linear",
    ),
}


def draw(area: Canvas, lab: Lab) -> None:
    view = VIEWS["plot" if lab.quiz.question else lab.viewing.view]
    box = Box(area, view.title, lab.viewing.focus == "plot")
    if len(lab.run.setup.data) or view is VIEWS["plot"]:
        view.draw(box, lab)
    else:
        box.inner.write_centred([("There are no rows.", "dim")])
