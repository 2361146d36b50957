"""What each unit computes over the plane of the inputs."""

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line, sub, unit_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.layout import Unit
from perceptron_lab.run.cost import step_cost
from perceptron_lab.text import number
from perceptron_lab.views import classes
from perceptron_lab.views.fields import contours, finite
from perceptron_lab.views.history import sample
from perceptron_lab.views.planes import Plane, input_plane, inputs_over, places_on, spans_on
from perceptron_lab.views.scene import Axis, Lines, Mark, Panel, Ring, Shading
from perceptron_lab.views.signals import ink_of
from perceptron_lab.views.spans import Span, steady
from perceptron_lab.views.subject import GUTTER, Room, Subject
from perceptron_lab.views.tints import HEAT_LEVELS, HEATS, PROBABILITIES

WORK = 1e6  # for one grid, as step_cost counts it
LEAST_SIDE = 6  # points
MOST_WEIGHTS_LISTED = 17


def plane_of(subject: Subject) -> tuple[Plane, Span, Span]:
    data = subject.setup.data
    plane = input_plane(data, subject.inputs_shown)
    return plane, *spans_on(data, plane)


def unit_fields(subject: Subject, w: Floats, side: int) -> tuple[Floats, Floats]:
    """Return every unit's z and output, on a square grid with up to so many points to a side."""
    setup, problem = subject.setup, subject.setup.problem
    affordable = (WORK / step_cost(problem)) ** 0.5
    side = int(max(min(side, affordable), LEAST_SIDE) * subject.room.detail**0.4)
    X = inputs_over(setup, *plane_of(subject), (side, side))
    *hidden, last = hypothesis.layer_sums(problem, w, X)
    outputs = [hypothesis.hidden_outputs(problem, z) for z in hidden]
    zs, hs = np.vstack([*hidden, last]), np.vstack([*outputs, hypothesis.outputs(problem, last)])
    return finite(zs).reshape(-1, side, side), finite(hs).reshape(-1, side, side)


def contrasted(h: Floats) -> Floats:
    """Stretch the values to run from −1 to 1, so that even small weights give a clear picture."""
    low, high = h.min(), h.max()
    return np.asarray((2 * h - low - high) / (high - low) if high > low else 0 * h)


def small_picture(h: Floats, across: Span, up: Span) -> Shading:
    return Shading(contrasted(h), across, up, HEAT_LEVELS, list(HEATS))


def weights_in_words(setup: Setup, unit: Unit, w: Floats, digits: int) -> Line:
    name = unit_name(setup.layout.sizes, unit.layer, unit.number)
    line: Line = [(f"{name}:", "strong")]
    own = list(enumerate(w[unit.weights].tolist()))[0 if setup.settings.x0 else 1 :]
    for j, weight in own[:MOST_WEIGHTS_LISTED]:
        line += [(" ", "text"), (f"{sub('w', j)}={number(weight, digits)}", ink_of(weight))]
    return [*line, (" …", "dim")] if len(own) > MOST_WEIGHTS_LISTED else line


def large_picture(subject: Subject, unit: Unit, w: Floats, room: Room) -> Panel:
    """Plot one unit's output behind the examples or, with a single input, as a curve."""
    setup, data = subject.setup, subject.setup.data
    plane, across, up = plane_of(subject)
    z, h = (fields[unit.index] for fields in unit_fields(subject, w, 40))
    name = unit_name(setup.layout.sizes, unit.layer, unit.number)
    text = [weights_in_words(setup, unit, w, subject.digits)]
    if len(data.inputs) == 1:
        curve = Lines(np.column_stack([np.linspace(*across, len(h[0])), h[0]]), "line")
        return Panel(Axis(across, plane.names[0]), Axis(steady(h[0]), name), [curve], text=text)
    levels = np.linspace(-1, 1, len(PROBABILITIES) + 1)[1:-1].tolist()
    marks: list[Mark] = [Shading(contrasted(h), across, up, levels, list(PROBABILITIES))]
    rows = sample(len(data), room.columns * room.rows // 3)
    places = places_on(data, plane)
    marks.append(Lines(contours(z, across, up), "line", meaning="z = 0", is_tagged=True))
    current = [] if subject.current_row is None else [subject.current_row]
    rows = np.append(rows, current).astype(np.int64)
    marks.append(classes.examples(setup, room, rows, places[rows], None))
    marks += [Ring((places[row, 0], places[row, 1]), "current") for row in current]
    extent = f"{number(h.min(), 2)} to {number(h.max(), 2)}"
    note = f"{name} from {extent}"
    if len(note) + 2 > room.columns - GUTTER:
        note = extent
    return Panel(
        Axis(across, plane.names[0]), Axis(up, plane.names[1]), marks, note=note, text=text
    )
