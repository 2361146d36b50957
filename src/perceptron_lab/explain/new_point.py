"""What the learner makes of a point that has no label."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from perceptron_lab.errors import InputError
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.run import Run
from perceptron_lab.text import count, listing, number, vector


class Prediction(NamedTuple):
    x: list[float]
    z: list[float]
    h: list[float]
    called: str | None  # its class; None for a number, or for a tie that gives no class

    def __str__(self) -> str:
        z, h = (number(v[0]) if len(v) == 1 else vector(v, 4, 10) for v in (self.z, self.h))
        found = f"h = {h}" if z == h else f"z = {z} and h = {h}"
        return f"{vector(self.x, 6, 8)} gives {found}" + (
            f": class {self.called}" if self.called else ""
        )


def predict(run: Run, point: Sequence[float]) -> Prediction:
    """With the present weights, or their average if that is kept, in the file's own units."""
    setup, data, problem = run.setup, run.setup.data, run.setup.problem
    if setup.learner.is_surface:
        raise InputError("A surface has no examples to classify.")
    if len(point) != len(data.inputs):
        raise InputError(
            f"A point needs {count(len(data.inputs), 'number')}: {listing(data.inputs)}."
        )
    w = run.state.average if setup.learner.averaged else run.state.w
    z = hypothesis.sums(problem, w, setup.inputs(np.array([point], float)))
    h, called = hypothesis.outputs(problem, z), None
    if data.classes and data.classes.unit_each:
        called = data.classes.names[int(hypothesis.classes(z)[0])]
    elif data.classes:
        labels = np.array([[setup.low, 1.0]])
        wrong_as = hypothesis.mistakes(problem, z.repeat(2, axis=1), labels)
        called = None if wrong_as.all() else data.classes.names[int(wrong_as.argmin())]
    if setup.target_scaling:
        z, h = (setup.target_scaling.undo(values.T).T for values in (z, h))
    z, h = hypothesis.finite(z), hypothesis.finite(h)
    return Prediction(list(point), z[:, 0].tolist(), h[:, 0].tolist(), called)
