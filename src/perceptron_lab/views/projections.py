"""Plots for more inputs than a page has axes. They are not slices, so no point is misplaced."""

from dataclasses import replace
from math import asinh, floor, log10

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.cost import step_cost
from perceptron_lab.text import brief_names, number
from perceptron_lab.views import classes
from perceptron_lab.views.fields import finite
from perceptron_lab.views.history import GOLDEN, sample
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.planes import main_direction, span_of, widened
from perceptron_lab.views.plotted import Plotted, in_file_units, predictions, why_no_boundary
from perceptron_lab.views.scene import (
    Arrow,
    Axis,
    ClassStyle,
    Examples,
    Lines,
    Mark,
    Panel,
    Place,
    Points,
    Shading,
    segments,
)
from perceptron_lab.views.spans import Span, around, length, steady
from perceptron_lab.views.subject import GUTTER, Room

ZOOM = 10  # distances near the boundary are magnified, down to this share of the data's size
EDGE = asinh(3 * ZOOM)  # the page reaches to three times that size
TYPICAL_Z = 10.0  # stands for the data's size, where the boundary is not flat


@remembered
def sampled(setup: Setup, room: Room) -> tuple[Ints, Floats]:
    """Return as many rows as a frame has time for, with their X."""
    problem = setup.problem
    rows = sample(problem.m, min(1500, max(200, 3e5 / step_cost(problem))) * room.detail)
    return rows, problem.X[rows]


def rows_drawn(setup: Setup, room: Room, current: int | None = None) -> tuple[Ints, Floats]:
    """Return all the rows, or a sample that has the current one, with their X."""
    rows, X = sampled(setup, room)
    if current is None or current in rows:
        return rows, X
    return np.append(rows[1:], current), np.vstack([X[1:], setup.problem.X[current]])


def sample_note(setup: Setup, rows: Ints) -> str:
    return f"{len(rows):,} of {setup.problem.m:,} rows" if len(rows) < setup.problem.m else ""


@remembered
def spread_of(setup: Setup, room: Room) -> tuple[Floats, Floats, float]:
    """Return the features' centre, the direction of their greatest spread, and their reach."""
    X = rows_drawn(setup, room)[1][:, 1:]
    centre = X.mean(axis=0)
    reach = float(np.linalg.norm(X - centre, axis=1).max()) or 1.0
    return centre, main_direction(X - centre), max(reach, 1e-100)


def distances(plot: Plotted, w: Floats) -> Panel:
    """Plot each point's signed distance to the boundary, against the data's main direction.

    The distance is on an asinh scale, which is linear near the boundary and logarithmic far away.
    """
    setup, room, problem = plot.setup, plot.room, plot.setup.problem
    rows, X = rows_drawn(setup, room, plot.row)
    centre, direction, reach = spread_of(setup, room)
    is_flat = not setup.layout.is_network and not setup.learner.kernel
    reach = reach if is_flat else TYPICAL_Z
    unit = reach / ZOOM
    character = 2 * EDGE / max(room.columns - GUTTER, 8)  # the width of one, on that scale

    def steepness(weights: Floats) -> float:
        """Return how fast z grows with the distance: the length of w, without its bias."""
        return float(np.hypot.reduce(np.abs(finite(weights[1:])))) if is_flat else 1.0

    @np.errstate(divide="ignore", invalid="ignore", over="ignore")
    def across_for(decision_values: Floats, weights: Floats) -> Floats:
        """Return places across the page. Only a tie is drawn on the boundary itself."""
        far = np.fmin(
            np.arcsinh(np.abs(decision_values) / steepness(weights) / unit), EDGE - character
        )
        return np.asarray(np.sign(decision_values) * np.maximum(far, 1.1 * character / room.detail))

    def places_of(examples: Floats, weights: Floats) -> Floats:
        decision_values = classes.decision_values(
            setup, hypothesis.sums(problem, weights, examples)
        )
        return np.column_stack(
            [across_for(decision_values, weights), (examples[:, 1:] - centre) @ direction]
        )

    def place_of(row: int, weights: Floats = w) -> Place:
        x, y = places_of(problem.X[[row]], weights)[0]
        return x, y

    places = places_of(X, w)
    across, up = (-EDGE, EDGE), around(places[:, 1])
    marks: list[Mark] = []
    if plot.shows_sides:
        decision_values = np.sinh(np.linspace(-EDGE, EDGE, 41)) * unit * (steepness(w) or 1)
        marks.append(
            Shading(
                np.array([decision_values, decision_values]), across, up, *classes.two_sides(setup)
            )
        )
    if plot.margin and steepness(w):
        x = across_for(np.array([plot.margin]), w)[0]
        path = segments([(-x, up[0]), (x, up[0])], [(-x, up[1]), (x, up[1])])
        marks.append(Lines(path, "right", "dashed", "margin"))
    marks.append(Lines(np.array([(0, up[0]), (0, up[1])]), "line", meaning="boundary"))
    if is_flat and steepness(w):
        top = up[1] - length(up) / room.rows / 2
        marks.append(Arrow((0, top), (5 * character, top), "vector", "w"))
    marks.append(classes.examples(setup, room, rows, places, plot.z_of(rows)))
    if plot.before and plot.row is not None:
        marks.append(Points(*place_of(plot.row, plot.before.w), "ghost", "dim", plot.before.name))
    marks += plot.rings(place_of)

    top = 10.0 ** floor(log10(2 * reach))
    ticks = [(asinh(k * top / unit), number(k * top, 1)) for k in (-1, -0.1, 0, 0.1, 1)]
    ticks = [(at, text) for at, text in ticks if not 0 < abs(at) / character < 8]
    axes = Axis(across, "distance" if is_flat else "z", ticks), Axis(up, "spread", [])
    remark = "" if steepness(w) else why_no_boundary(setup, w)
    return Panel(*axes, marks, remark, sample_note(setup, rows))


def by_predicted_class(plot: Plotted, w: Floats) -> Panel:
    """Give each class a column, with the examples that h puts in it.

    The surer ones stand higher.
    """
    setup, room, problem = plot.setup, plot.room, plot.setup.problem
    assert setup.data.classes
    names = brief_names(setup.data.classes.names)
    rows = sample(problem.m, max(room.columns * room.rows // 3, 100))
    if plot.row is not None and plot.row not in rows:
        rows = np.append(rows[1:], plot.row)

    def places_of(some: Ints, z: Floats) -> Floats:
        scatter = some * GOLDEN % 1  # the same for a row at every step
        xs = hypothesis.classes(z) + 0.7 * (scatter - 0.5)
        return np.column_stack([xs, classes.leads(z).max(axis=0)])

    def place_of(row: int) -> Place:
        x, y = places_of(np.array([row]), hypothesis.sums(problem, w, problem.X[[row]]))[0]
        return x, y

    z = hypothesis.sums(problem, w, problem.X[rows])
    places = places_of(rows, z)
    _, top = steady([0, places[:, 1].max() or 1])
    across, up = (-0.5, len(names) - 0.5), (-top / 50, top)
    columns = np.arange(len(names), dtype=float)
    tints = classes.region_tints(len(names))
    levels = (columns[1:] - 0.5).tolist()
    marks: list[Mark] = [Shading(columns[None], across, up, levels, tints, is_smooth=False)]
    marks += [replace(classes.examples(setup, room, rows, places, z), sides=None)]
    marks += plot.rings(place_of)
    longest = max(room.columns // len(names) - 3, 1)
    ticks = [(float(k), name[:longest]) for k, name in enumerate(names)]
    remark = "" if w.any() else why_no_boundary(setup, w)
    axes = Axis(across, "h", ticks), Axis(up, "lead in z")
    return Panel(*axes, marks, remark, sample_note(setup, rows))


def f_and_h(setup: Setup, w: Floats, rows: Ints) -> Floats:
    """Return a point (f, h) for each output of these rows, in the file's own units."""
    f = in_file_units(setup, setup.problem.F[rows])
    h = predictions(setup, w, setup.problem.X[rows])
    return np.column_stack([f.ravel(), finite(h).ravel()])


@remembered
def opening_span(setup: Setup, f_span: Span, room: Room) -> Span:
    """Return an axis that holds every f, and also the h that the start weights give."""
    start = f_and_h(setup, np.array(setup.settings.weights), rows_drawn(setup, room)[0])
    # The first steps scatter h on both sides of where it began, so the margin is wide.
    return around([*f_span, float(np.median(start[:, 1]))], 0.2)


def predicted_against_actual(plot: Plotted, w: Floats) -> Panel:
    """Plot h against f. A perfect fit lies on the diagonal."""
    setup, room = plot.setup, plot.room
    inputs = len(setup.data.inputs)
    across = widened(span_of(plot.first.cells[:, inputs:]), setup.data.cells[:, inputs:])
    rows, _ = rows_drawn(setup, room, plot.row)
    places = f_and_h(setup, w, rows)
    f, h = places.T
    # The h axis has only two scales: a wide one at first, and that of f once h has come close.
    is_close = across[0] <= np.median(h) <= across[1]
    up = across if is_close else opening_span(setup, across, room)
    edge = length(up) / room.rows / 2
    lowest, highest = up[0] + edge, up[1] - edge

    def place_of(row: int) -> Place:
        f, h = f_and_h(setup, w, np.array([row]))[-1]
        return f, h if up[0] < h < up[1] else np.clip(h, lowest, highest)

    marks: list[Mark] = [Lines(np.array([across, across]).T, "right", "dotted", "h = f")]
    for comparison in plot.comparisons:
        if comparison.ink == "pinned" and comparison.setup.layout.outputs == setup.layout.outputs:
            theirs = f_and_h(comparison.setup, comparison.w, rows_drawn(comparison.setup, room)[0])
            marks.append(Points(theirs[:, 0], theirs[:, 1], "dot", comparison.ink, comparison.name))
    if len(f) <= room.columns:
        marks.append(Lines(segments(places, np.column_stack([f, f])), "faint"))
    is_below, is_above = h < up[0], h > up[1]
    for is_off, y, shape in (is_below, lowest, "nabla"), (is_above, highest, "triangle"):
        if is_off.any():
            marks.append(Points(f[is_off], np.full(is_off.sum(), y), shape, "dim"))
    styles = [ClassStyle("disc", "positive", "a row")]
    is_crowd = classes.is_crowd(room, len(f))
    marks.append(Examples(f, h, np.zeros(len(f), np.int64), styles, is_crowd=is_crowd))
    marks += plot.rings(place_of)

    off = int((is_below | is_above).sum())
    remark = f"{off:,} of {len(f):,} are off the page" if off else ""
    targets = ", ".join(setup.data.targets)
    f_name = "f" if targets == "f" else f"f: {targets}"
    return Panel(Axis(across, f_name), Axis(up, "h"), marks, remark, sample_note(setup, rows))
