"""The views, by the names that lessons and the figure command use."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.views import (
    error,
    hidden_space,
    least_squares,
    network,
    neuron,
    plot,
    separability,
    weight_pictures,
    weight_space,
)
from perceptron_lab.views.scene import Scene, saying
from perceptron_lab.views.subject import Subject


class View(NamedTuple):
    """A view's title and description, how its scene is made, and which experiments it suits."""

    title: str
    about: str
    scene: Callable[[Subject], Scene]
    suits: Callable[[Setup], bool] = lambda _: True
    rows_wanted: Callable[[Setup], int] = lambda _: 0  # by a figure, which can grow


# fmt: off
VIEWS = {
    "plot": View("Plot", "The examples and the boundary", plot.scene, plot.suits),
    "weights": View("Weight space", "The error over two weights, and the path", weight_space.scene),
    "error": View("Error", "Empirical and true error over time", error.scene),
    "neuron": View("Neuron", "Inputs, weights, sum and activation", neuron.scene, neuron.suits),
    "network": View("Network", "Units and wires, stage by stage", network.scene, network.suits,
                    network.rows_wanted),
    "hidden-space": View("Hidden space", "The examples as the last layer sees them",
                         hidden_space.scene, hidden_space.suits),
    "weight-pictures": View("Weight pictures", "Each unit's weights as an image",
                            weight_pictures.scene, weight_pictures.suits),
    "separability": View("Separability", "The widest gap, or why there is none",
                         separability.scene, separability.suits),
    "least-squares": View("Least squares", "The line without search", least_squares.scene,
                          least_squares.suits),
}
# fmt: on


def scene_of(view: str, subject: Subject) -> Scene:
    """Work out what the view with this name shows of a subject."""
    if view != "plot" and not len(subject.setup.data):
        return saying("There are no rows.")
    return VIEWS[view].scene(subject)
