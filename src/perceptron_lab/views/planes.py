"""A flat cut through the space of the inputs, on which examples and a learner can be drawn."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.views.fields import grid
from perceptron_lab.views.history import sample
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.spans import Span, around
from perceptron_lab.views.subject import Pair

BLANK = (-5.0, 5.0)  # the axes of data that began with no points


@dataclass(frozen=True, eq=False)
class Plane:
    """A plane through the space of the inputs, with an axis across and an axis up."""

    origin: Floats
    directions: Floats  # two rows: how the inputs change with a step across, and with a step up
    projection: Floats  # two rows: how far across and up a change of the inputs goes
    names: tuple[str, str]
    share: float = 1.0  # of the data's variance that lies in it

    def places(self, values: Floats) -> Floats:
        """Return how far across and up each of these rows of inputs is."""
        return (values - self.origin) @ self.projection.T


@remembered
def plane_of_pair(data: Dataset, pair: Pair) -> Plane:
    """Return the plane of two inputs, with any others at their means."""
    origin = data.values.mean(axis=0) if len(data) else np.zeros(len(data.inputs))
    origin[list(pair)] = 0
    directions = (np.arange(len(origin)) == np.array(pair)[:, None]).astype(float)
    across, up = (feature_name(data.inputs[j]) for j in pair)
    return Plane(origin, directions, directions, (across, up))


@remembered
def principal_plane(data: Dataset) -> Plane:
    """Return the plane in which the standardised inputs vary most."""
    values = data.values[sample(len(data), 500)]
    centre, spread = values.mean(axis=0), values.std(axis=0)
    spread[spread < 1e-100] = 1
    standard = (values - centre) / spread
    directions = with_second_direction(main_direction(standard), standard)
    share = float(((standard @ directions.T) ** 2).sum() / ((standard**2).sum() or 1))
    return Plane(
        centre, directions * spread, directions / spread, ("component 1", "component 2"), share
    )


def main_direction(centred: Floats) -> Floats:
    """Return the direction in which the rows vary most, found by power iteration."""
    centred = centred / (np.abs(centred).max(initial=0) or 1)
    direction = np.cos(np.arange(centred.shape[1]))
    for _ in range(20):
        direction = (centred @ direction) @ centred
        direction /= np.linalg.norm(direction) or 1
    return direction


def with_second_direction(first: Floats, centred: Floats) -> Floats:
    """Return `first`, and the direction square to it in which the rows vary most."""
    return np.array([first, main_direction(centred - np.outer(centred @ first, first))])


def input_plane(data: Dataset, pair: Pair | None) -> Plane:
    """Return the plane to draw these data on: that of the chosen pair, or else the best."""
    if len(data.inputs) == 1:
        return line_of_input(data)
    if pair or len(data.inputs) == 2:
        return plane_of_pair(data, pair or (0, 1))
    return principal_plane(data)


@remembered
def line_of_input(data: Dataset) -> Plane:
    """Return a plane for a single input. Only a move across changes that input."""
    names = feature_name(data.inputs[0]), ""
    return Plane(np.zeros(1), np.array([[1.0], [0.0]]), np.ones((2, 1)), names)


@remembered
def places_on(data: Dataset, plane: Plane) -> Floats:
    return plane.places(data.values)


def span_of(values: Floats) -> Span:
    """Return an axis for these values. A few examples get a wider margin than a crowd does."""
    if not len(values):
        return around(BLANK)
    ends = float(values.min()), float(values.max())
    if ends == (0, 1):  # the corners of a logic gate
        return around(ends, 0.3)
    return around(ends, 0.15 if len(values) <= 8 else 0.08)


def widened(span: Span, values: Floats) -> Span:
    """Return the same span, unless an edit has put an example outside it."""
    if not len(values) or span[0] < values.min() <= values.max() < span[1]:
        return span
    return around([*span, values.min(), values.max()])


@remembered
def spans_on(data: Dataset, plane: Plane) -> tuple[Span, Span]:
    xs, ys = places_on(data, plane).T
    return span_of(xs), span_of(ys)


@remembered
def inputs_over(setup: Setup, plane: Plane, across: Span, up: Span, shape: Pair) -> Floats:
    """Return X at each point of a grid, row after row."""
    return setup.inputs(plane.origin + grid(across, up, *shape).reshape(-1, 2) @ plane.directions)
