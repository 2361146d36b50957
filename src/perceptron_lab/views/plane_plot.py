"""The plot of classes on a plane, with the boundaries between them."""

from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.cost import step_cost
from perceptron_lab.views import classes
from perceptron_lab.views.fields import contours, finite, grid_shape
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.planes import (
    Plane,
    input_plane,
    inputs_over,
    places_on,
    spans_on,
    widened,
)
from perceptron_lab.views.plotted import Plotted, thinned, why_no_boundary
from perceptron_lab.views.scene import Arrow, Axis, Lines, Mark, Panel, Points, arrow_end
from perceptron_lab.views.spans import Span, length, squared
from perceptron_lab.views.subject import Pair, Room

WORK = 1.5e6  # for one field of z, as step_cost counts it
MOST_POINTS = 3000  # in a field
MOST_UNIT_LINES = 4  # any more would hide the boundary that they make


def is_straight(setup: Setup) -> bool:
    """Whether z is a linear function of the inputs."""
    plain = all(len(term) == 1 for term in setup.data.terms)
    return plain and not setup.layout.is_network and not setup.learner.kernel


def field_shape(setup: Setup, room: Room) -> Pair:
    """Return a field's columns and rows: as many as time allows. A plane needs only its corners."""
    learner = setup.learner
    if is_straight(setup) and setup.has_two_classes and (learner.rule or learner.is_linear):
        return 2, 2
    cost = step_cost(setup.problem) + (20 * setup.problem.m if learner.kernel else 0)
    return grid_shape(room.aspect, max(min(WORK / cost, MOST_POINTS), 300) * room.detail)


@remembered
def page_of(setup: Setup, first: Dataset, plane: Plane, room: Room) -> tuple[Span, Span]:
    """Return the spans of the axes. Where there is room, they share one scale."""
    across, up = spans_on(first, plane)
    roomy = len(first) <= room.rows**2 / 3 or room.is_figure
    if is_straight(setup) and roomy and 1 / 3 < length(across) / length(up) < 3:
        across, up = squared(across, up, room.aspect)
    xs, ys = places_on(setup.data, plane).T
    return widened(across, xs), widened(up, ys)


@remembered
def rows_drawn(data: Dataset, plane: Plane, across: Span, up: Span, room: Room) -> Ints:
    return thinned(places_on(data, plane), data.class_numbers, across, up, room)


def panel(plot: Plotted) -> Panel:
    setup, data, room = plot.setup, plot.setup.data, plot.room
    plane = input_plane(plot.first, plot.pair)
    across, up = page_of(setup, plot.first, plane, room)
    rows, places = rows_drawn(data, plane, across, up, room), places_on(data, plane)
    crowd = classes.is_crowd(room, len(data))
    points = classes.examples(setup, room, rows, places[rows], None if crowd else plot.z_of(rows))
    points = replace(points, is_crowd=crowd)
    shading, lines, remark = learner_marks(plot, plane, across, up)
    marks = [*shading, Points(0, 0, "origin", "faint")]
    marks += [points, *lines] if crowd else [*lines, points]
    marks += plot.rings(lambda row: (places[row, 0], places[row, 1]))
    note = ""
    if len(data.inputs) > 2:
        note = "a slice: others at their means" if plot.pair else "a slice: the data's widest"
    axes = Axis(across, plane.names[0]), Axis(up, plane.names[1])
    return Panel(*axes, marks, remark, note, takes_points=len(data.inputs) == 2)


def learner_marks(
    plot: Plotted, plane: Plane, across: Span, up: Span
) -> tuple[list[Mark], list[Mark], str]:
    """Return the shading, the lines, and why there is no boundary if there is none."""
    setup, w = plot.setup, plot.w
    if w is None:
        return [], [], ""

    def fields(of: Setup, weights: Floats) -> list[Floats]:
        """Return each layer's z over the page."""
        shape = field_shape(of, plot.room)
        X = inputs_over(of, plane, across, up, shape)
        sums = hypothesis.layer_sums(of.problem, weights, X)
        return [z.reshape(-1, *shape[::-1]) for z in sums]

    *hidden, z = fields(setup, w)
    lines: list[Mark] = []
    if hidden and len(hidden[0]) <= MOST_UNIT_LINES:
        path = np.concatenate([contours(finite(unit), across, up) for unit in hidden[0]])
        lines.append(Lines(path, "vector", "dotted", "hidden units"))
    # One step of a network moves its boundary too little to see.
    for other in plot.comparisons if hidden else plot.others:
        path = classes.boundary(other.setup, fields(other.setup, other.w)[-1], across, up)
        lines.append(other.along(path))
    if plot.margin and setup.has_two_classes:
        path = contours(finite(z[0]), across, up, (-plot.margin, plot.margin))
        lines.append(Lines(path, "right", "dashed", "margin"))
    edge = classes.boundary(setup, z, across, up)
    if is_straight(setup) and setup.has_two_classes and plot.shows_sides and plot.called == "now":
        lines += weight_arrow(setup, w, plane, edge, across, up, plot.room)
    lines.append(Lines(edge, "line", meaning=plot.called, is_tagged=not hidden))
    shading = classes.regions(setup, z, across, up) if plot.shows_sides else []
    return [*shading], lines, "" if len(edge) else why_no_boundary(setup, w)


def weight_arrow(
    setup: Setup, w: Floats, plane: Plane, edge: Floats, across: Span, up: Span, room: Room
) -> list[Arrow]:
    """Point along w from the middle of the boundary, or of the page. Its length means nothing."""
    along = finite(w[1:]) * (setup.scaling.spread if setup.scaling else 1)
    right, rise = plane.projection[:, [term[0] for term in setup.data.terms]] @ along
    x, y = np.nanmean(edge, axis=0) if len(edge) else np.mean([across, up], axis=1)
    end = arrow_end((x, y), (right, rise), across, up, room.aspect, max(0.2, 3 / room.rows))
    return [Arrow((x, y), end, "vector", "w")] if end else []
