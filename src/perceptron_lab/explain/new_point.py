"""What the learner makes of a point that has no label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number, vector


class Prediction(NamedTuple):
    """A point, with the z and h of each output unit there."""

    x: list[float]
    z: list[float]
    h: list[float]
    called: str | None  # its class; None for a number, or for a tie that gives no class

    def __str__(self) -> str:
        z, h = outputs_text(self.z), outputs_text(self.h)
        found = f"h = {h}" if z == h else f"z = {z} and h = {h}"
        text = f"{vector(self.x, most=8)} gives {found}"
        return f"{text}: class {self.called}" if self.called else text


def outputs_text(values: list[float]) -> str:
    return number(values[0]) if len(values) == 1 else vector(values, digits=4, most=10)


def class_at(setup: Setup, z: Floats) -> str | None:
    """Return the class that the learner gives to a point with this z, if it gives one."""
    classes = setup.data.classes
    if not classes:
        return None
    if classes.unit_each:
        return classes.names[int(hypothesis.classes(z)[0])]
    # The point is tried with each label. Its class is the one with which it is no mistake.
    both_labels = np.array([[setup.low, 1.0]])
    is_mistake = hypothesis.mistakes(setup.problem, z.repeat(2, axis=1), both_labels)
    return None if is_mistake.all() else classes.names[int(is_mistake.argmin())]


def predict(run: Run, point: Sequence[float]) -> Prediction:
    """Apply the present weights, or their average if that is kept. The units are the file's own."""
    setup, data, problem = run.setup, run.setup.data, run.setup.problem
    if setup.learner.is_surface:
        raise InputError("A surface has no examples to classify.")
    if len(point) != len(data.inputs):
        raise InputError(
            f"A point needs {count(len(data.inputs), 'number')}: {listing(data.inputs)}."
        )
    w = run.state.average if setup.learner.averaged else run.state.w
    z = hypothesis.sums(problem, w, setup.inputs(np.array([point], float)))
    h, called = hypothesis.outputs(problem, z), class_at(setup, z)
    if setup.target_scaling:
        z, h = (setup.target_scaling.undo(values.T).T for values in (z, h))
    z, h = hypothesis.finite(z), hypothesis.finite(h)
    return Prediction(list(point), z[:, 0].tolist(), h[:, 0].tolist(), called)
