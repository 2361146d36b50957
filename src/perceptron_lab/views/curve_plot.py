"""The plot for data with one input: f and h against that input."""

from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.text import brief_names, number
from perceptron_lab.views import classes
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.planes import span_of, widened
from perceptron_lab.views.plotted import Plotted, predictions, thinned
from perceptron_lab.views.scene import Axis, Lines, Mark, Panel, segments
from perceptron_lab.views.spans import around
from perceptron_lab.views.subject import Room


@remembered
def page_of(setup: Setup, first: Dataset, room: Room) -> tuple[Axis, Axis, Floats, Ints]:
    """Return the two axes, each row's place, and the rows that are drawn."""
    data = setup.data
    xs = data.values[:, 0]
    across = Axis(widened(span_of(first.values[:, 0]), xs), feature_name(data.inputs[0]))
    if not data.classes:
        ys = data.cells[:, -1]
        up = Axis(widened(span_of(first.cells[:, -1]), ys), data.targets[0])
    elif setup.has_two_classes:
        ys = setup.problem.F[:, 0]
        up = Axis(around([setup.low, 1], 0.3), "f", [(y, number(y)) for y in (setup.low, 1)])
    else:
        ys, names = data.class_numbers.astype(float), brief_names(data.classes.names)
        up = Axis((-0.5, len(names) - 0.5), "f", [(k, name[:10]) for k, name in enumerate(names)])
    places = np.column_stack([xs, ys])
    kinds = data.class_numbers if data.classes else np.zeros(len(data), np.int64)
    return across, up, places, thinned(places, kinds, across.span, up.span, room)


def heights(setup: Setup, w: Floats, xs: Floats) -> Floats:
    """Return h at each x or, with a unit for each class, the number of the class that wins."""
    X = setup.inputs(xs[:, None])
    if setup.data.classes and not setup.has_two_classes:
        return hypothesis.classes(hypothesis.sums(setup.problem, w, X)).astype(float)
    return predictions(setup, w, X)[:, 0]


def residuals(setup: Setup, w: Floats, places: Floats, ink: str) -> Lines:
    """Return a line from each of these examples to its h."""
    xs = places[:, 0]
    return Lines(segments(places, np.column_stack([xs, heights(setup, w, xs)])), ink)


def panel(plot: Plotted) -> Panel:
    setup, data, room, w = plot.setup, plot.setup.data, plot.room, plot.w
    across, up, places, rows = page_of(setup, plot.first, room)
    crowd = classes.is_crowd(room, len(data))
    z = plot.z_of(rows) if data.classes and not crowd else None
    points = replace(classes.examples(setup, room, rows, places[rows], z), is_crowd=crowd)
    marks: list[Mark] = []
    lines: list[Mark] = []
    remark = ""
    if w is not None:
        xs = np.linspace(*across.span, int(2 * room.columns * room.detail**0.5))
        if data.classes and plot.shows_sides:
            z = hypothesis.sums(setup.problem, w, setup.inputs(xs[:, None]))
            marks += classes.regions(setup, np.stack([z, z], 1), across.span, up.span)
        if not setup.learner.counts_mistakes and setup.layout.outputs == 1:
            if 0 < len(rows) <= room.columns:
                lines.append(residuals(setup, w, places[rows], "faint"))
            if plot.row is not None:
                lines.append(residuals(setup, w, places[[plot.row]], "changed"))
        for other in plot.others:
            lines.append(other.along(np.column_stack([xs, heights(other.setup, other.w, xs)])))
        h = heights(setup, w, xs)
        lines.append(Lines(np.column_stack([xs, h]), "line", meaning=plot.called, is_tagged=True))
        if not ((h >= up.span[0]).any() and (h <= up.span[1]).any()):
            remark = "h is off the page"
    marks += [points, *lines] if crowd else [*lines, points]
    marks += plot.rings(lambda row: (places[row, 0], places[row, 1]))
    return Panel(across, up, marks, remark, takes_points=setup.layout.outputs == 1)
