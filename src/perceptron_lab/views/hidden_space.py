"""The examples as the output units see them: placed by the last hidden layer's outputs."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import unit_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import vector
from perceptron_lab.views import classes
from perceptron_lab.views.fields import finite, grid, grid_shape
from perceptron_lab.views.planes import Plane, main_direction, with_second_direction
from perceptron_lab.views.projections import rows_drawn, sample_note
from perceptron_lab.views.scene import Axis, Label, Lines, Mark, Panel, Ring, Scene, saying
from perceptron_lab.views.spans import Span, around, length, steady
from perceptron_lab.views.subject import GUTTER, Room, Subject

FIELD_POINTS = 1500  # in the grid that the boundary is traced on
MOST_NAMED = 8  # examples that each have their inputs written beside them


def suits(setup: Setup) -> bool:
    return setup.layout.is_network and setup.data.classes is not None


def plane_of(setup: Setup, outputs: Floats, W: Floats) -> Plane:
    """Return the plane to draw the hidden outputs on. `W` has the output units' weights.

    With over two hidden units, across is the direction that does most to decide the class.
    """
    sizes = setup.layout.sizes
    count = outputs.shape[1]
    if count <= 2:
        directions = np.eye(2, count)
        across, up = (unit_name(sizes, len(sizes) - 2, k) if k <= count else "" for k in (1, 2))
        return Plane(np.zeros(count), directions, directions, (across, up))
    if len(W) == 1:
        centred = outputs - outputs.mean(axis=0)
        first = W[0] / (np.hypot.reduce(np.abs(W[0])) or 1)
        called = "along h's weights", "spread"
    else:
        centred = W - W.mean(axis=0)
        first = main_direction(centred)
        called = "direction 1", "direction 2"
    directions = with_second_direction(first, centred)
    return Plane(outputs.mean(axis=0), directions, directions, called)


def scene(subject: Subject) -> Scene:
    setup, room, problem = subject.setup, subject.room, subject.setup.problem
    if not suits(setup):
        return saying("This view is for a network that tells classes apart.")
    if subject.is_asking:
        return saying("This plot would give the answer away.")

    rows, X = rows_drawn(setup, room, subject.current_row)
    *_, hidden_z, output_z = hypothesis.layer_sums(problem, subject.w, X)
    outputs = finite(hypothesis.hidden_outputs(problem, hidden_z)).T
    W = finite(hypothesis.matrices(problem, subject.w)[-1])
    plane = plane_of(setup, outputs, W[:, 1:])
    places = plane.places(outputs)
    units = outputs.shape[1]
    across, up = (span_for(setup, values, units) for values in places.T)

    # No example need give these hidden outputs, so only the last layer can be applied to them.
    columns, lines = grid_shape(room.aspect, FIELD_POINTS * room.detail)
    points = plane.origin + grid(across, up, columns, lines).reshape(-1, 2) @ plane.directions
    z = (W[:, 1:] @ points.T + W[:, :1] * setup.settings.x0).reshape(-1, lines, columns)

    shows_sides = not subject.is_predicting
    boundary = classes.boundary(setup, z, across, up)
    marks: list[Mark] = [*classes.regions(setup, z, across, up)] if shows_sides else []
    marks.append(Lines(boundary, "line", meaning="boundary"))
    if len(rows) <= MOST_NAMED and len(setup.data.inputs) <= 3:
        marks += input_labels(setup, rows, places, across, up, room)
    marks.append(classes.examples(setup, room, rows, places, output_z if shows_sides else None))
    if subject.current_row is not None:
        x, y = places[rows == subject.current_row][0]
        marks.append(Ring((x, y), "current"))
    across_name, up_name = plane.names
    axes = Axis(across, across_name), Axis(up, up_name, None if up_name else [])
    remark = "" if len(boundary) else "boundary off the page"
    note = "a slice" if min(len(W) - 1, units) > 2 else sample_note(setup, rows)
    return Scene([Panel(*axes, marks, remark, note)])


def span_for(setup: Setup, values: Floats, units: int) -> Span:
    """Return a unit's whole range, if that is bounded, so that the examples are seen to move."""
    ends = hypothesis.hidden_outputs(setup.problem, np.array([-1e3, 1e3]))
    return around(ends, 0.12) if units <= 2 and np.abs(ends).max() <= 1 else steady(values)


def input_labels(
    setup: Setup, rows: Ints, places: Floats, across: Span, up: Span, room: Room
) -> Iterator[Label]:
    """Write each example's inputs beside it. Examples that have come together share a label."""
    character, line = length(across) / (room.columns - GUTTER), length(up) / room.rows
    groups: dict[int, list[int]] = defaultdict(list)
    for k, place in enumerate(places):
        near = (np.abs(places - place) < (12 * character, line)).all(axis=1)
        groups[int(near.argmax())].append(k)
    for members in groups.values():
        text = " ".join(vector(setup.data.values[rows[k]], 3).replace(" ", "") for k in members)
        xs, y = places[members, 0], places[members[0], 1]
        if xs.mean() < sum(across) / 2:
            yield Label((xs.max() + 2.5 * character, y), [(text, "dim")])
        else:
            yield Label((xs.min() - 2.5 * character, y), [(text, "dim")], "right")
