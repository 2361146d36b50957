"""One unit as a neuron, with this step's numbers, beside the curve of its output."""

from collections.abc import Iterator

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line, plain, sub, unit_name
from perceptron_lab.formulas import arrays
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import Formula
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import is_joint, parse_h
from perceptron_lab.run.step import Step
from perceptron_lab.text import number
from perceptron_lab.views.fields import finite
from perceptron_lab.views.scene import (
    Axis,
    Card,
    Curve,
    Label,
    Lines,
    Mark,
    Panel,
    Place,
    Points,
    Scene,
    diagram,
    saying,
    segments,
)
from perceptron_lab.views.signals import Signals, fitted, ink_of
from perceptron_lab.views.spans import around, round_up
from perceptron_lab.views.subject import Subject

WIDE = 36  # columns, from which the diagram names each weight
REACH = 6.5  # of z, unless this one lies further out
CURVE_INKS = ("positive", "negative")  # for the unit's own curve, and the one it is compared with
# Each of these is drawn beside the other, to show that only one has a slope for descent to use.
THRESHOLD, SIGMOID = parse_h("threshold(z)"), parse_h("sigmoid(z)")


def suits(setup: Setup) -> bool:
    return not setup.learner.is_surface


def scene(subject: Subject) -> Scene:
    if not suits(subject.setup):
        return saying("A surface has weights, but no units.")
    signals, room, units = Signals.of(subject), subject.room, subject.setup.layout.units
    if not (step := signals.step):
        return saying("No example is at the inputs.")
    unit = units[-1 if subject.unit is None else subject.unit]
    if signals.stage:
        unit = signals.stage.unit
    width = max(min(room.columns // 2, 44), 24)
    marks = list(wiring(subject, signals, step, unit, width))
    panels = [diagram(width, room.rows, marks), output_curve(subject, signals, step, unit)]
    return Scene(panels, caption=signals.caption)


def formula_of(setup: Setup, unit: Unit) -> Formula:
    """Return the formula that turns this unit's z into its output."""
    hidden = setup.learner.hidden
    return hidden if hidden and unit.layer < len(setup.layout.layers) else setup.learner.h


def outputs(step: Step, unit: Unit, h: Formula, zs: Floats) -> Floats:
    """Return what the unit would give at each z. In a softmax, the other units keep their own z."""
    problem = step.setup.problem
    if is_joint(h):
        sums = np.repeat(step.zs[-problem.layout.outputs :, None], len(zs), axis=1)
        sums[unit.number - 1] = zs
        return finite(hypothesis.outputs(problem, sums)[unit.number - 1])
    values = arrays.evaluate(h, {"z": zs, **problem.constants(step.f)})
    return finite(np.broadcast_to(values, zs.shape))


def slope_at(step: Step, unit: Unit, h: Formula, z: float) -> float | None:
    """Return the slope of the unit's output at z, or None if it jumps there."""
    nudge = 1e-6 * max(abs(z), 1)
    below, above = outputs(step, unit, h, np.array([z - nudge, z + nudge]))
    slope = float(above - below) / (2 * nudge)
    return None if abs(above - below) > 0.01 * max(abs(above), abs(below), 1) else slope


def compared(subject: Subject, h: Formula) -> dict[str, Formula]:
    """Return the curves to draw, by name. The unit's own comes first."""
    if h in (THRESHOLD, SIGMOID) and not subject.hides_curves:
        both = {"threshold": THRESHOLD, "sigmoid": SIGMOID}
        return dict(sorted(both.items(), key=lambda pair: pair[1] != h))
    return {written(h): h}


def wiring(
    subject: Subject, signals: Signals, step: Step, unit: Unit, width: int
) -> Iterator[Mark]:
    """Draw each x_j·w_j, gathered into a sum. Beneath stand z, h and the slope there."""
    setup, rows, digits = subject.setup, subject.room.rows, subject.digits
    x, w = step.inputs(unit), signals.w[unit.weights]
    notes = results(subject, signals, step, unit, width)[: max(rows - 3, 1)]

    # Each input has a line, and a last line counts those for which there is no room.
    inputs = range(0 if setup.settings.x0 else 1, len(x))
    free_lines = max(rows - len(notes) - 1, 2)
    shown = inputs if len(inputs) <= free_lines else inputs[: free_lines - 1]
    left_out = len(inputs) - len(shown)
    count = len(shown) + (1 if left_out else 0)
    pitch = min(max(free_lines // count, 1), 3)
    height = (count - 1) * pitch + 1
    top = max((rows - height - len(notes) - 1) // 2, 0)
    ys = top + pitch * np.arange(count) + 0.5

    # Along a line: the input, its weight, a bend in the wire, and the body of the neuron.
    is_wide = width >= WIDE
    x_width, w_width, weights_x, bend_x = (8, 8, 17, 32) if is_wide else (5, 6, 10, 19)

    body_x = width - (5 if is_wide else 3)
    body_y = top + height // 2 + 0.5
    bend_x = min(bend_x, body_x - 2)
    wires: list[tuple[Place, Place]] = [((bend_x, y), (body_x, body_y)) for y in ys]
    labels = [Label((body_x + 1.5, body_y), [("Σ", "strong")], "centre")]
    for j, y in zip(shown, ys, strict=False):
        name = unit_name(setup.layout.sizes, unit.layer - 1, j) if j else "x₀"
        value = [(f"{name} = " if is_wide else f"{name} ", "dim")]
        value.append((fitted(x[j], digits, x_width), "text"))
        weight = [(f"× {sub('w', j)} = " if is_wide else "× ", "dim")]
        weight.append((fitted(w[j], digits, w_width), ink_of(w[j])))
        labels += [Label((1, y), value), Label((weights_x, y), weight)]
        before_weight = 2 + len(plain(value)), weights_x - 1.5
        after_weight = weights_x + len(plain(weight)) + 1, bend_x
        for left, right in before_weight, after_weight:
            if left < right:
                wires.append(((left, y), (right, y)))

    yield Lines(segments(*zip(*wires, strict=True)), "dim")
    yield Card((body_x, body_x + 3), (body_y + 0.5, body_y - 0.5), "chosen")
    yield from labels
    if left_out:
        yield Label((1, ys[-1]), [(f"and {left_out} more", "dim")])
    for y, line in enumerate(notes, top + height + 1):
        yield Label((1, y + 0.5), line)


def results(subject: Subject, signals: Signals, step: Step, unit: Unit, width: int) -> list[Line]:
    """Return the lines under the diagram: z, the output, and each curve's slope at that z."""
    name = unit_name(subject.setup.layout.sizes, unit.layer, unit.number)
    z, h = signals.value("z", unit), signals.value("h", unit)
    lit = signals.stage.kind if signals.stage else ""
    z_text, h_text = (fitted(value, subject.digits, 20) for value in (z, h))
    first = [("z = ", "dim"), (z_text, "changed" if lit == "z" else "strong")]
    then = [(f"{name} = ", "dim"), (h_text, "changed" if lit == "h" else "strong")]
    line = [*first, (" → ", "dim"), *then]
    lines = [line, []] if len(plain(line)) < width - 1 else [first, then]
    if subject.hides_curves:
        return lines
    lines.append([("slope at this z", "dim")])
    curves = compared(subject, formula_of(subject.setup, unit))
    for (called, formula), ink in zip(curves.items(), CURVE_INKS, strict=False):
        text = ""
        if z is not None and h is not None:
            slope = slope_at(step, unit, formula, z)
            text = "a jump" if slope is None else number(slope, 3)
        lines.append([(f"{called if len(called) <= 12 else name} ", ink), (text, "text")])
    return lines


def output_curve(subject: Subject, signals: Signals, step: Step, unit: Unit) -> Panel:
    """Plot the unit's output against z, with this step's point and the tangent there."""
    z, h = signals.value("z", unit), signals.value("h", unit)
    own = formula_of(step.setup, unit)
    reach = REACH if z is None or abs(z) < REACH else 1.1 * round_up(min(abs(z), 1e100))
    zs = np.sort(np.append(np.linspace(-reach, reach, 60), [-1e-9, 1e-9]))  # keeps a jump upright
    curves = []
    for (called, formula), ink in zip(compared(subject, own).items(), CURVE_INKS, strict=False):
        if h is not None or not is_joint(formula):  # a joint curve needs every unit's z
            ys = outputs(step, unit, formula, zs)
            curves.append(Curve(zs, ys, ink, "solid" if formula == own else "dotted", called[:24]))
    up = around([curve.ys for curve in curves] if curves else [0, 1], 0.1)
    marks: list[Mark] = [*reversed(curves)]
    if z is not None:
        marks.insert(0, Lines(np.array([(z, up[0]), (z, up[1])]), "faint", "dotted"))
    if z is not None and h is not None:
        has_tangent = subject.room.rows > 12 and not subject.hides_curves
        if has_tangent and (slope := slope_at(step, unit, own, z)):
            run = np.array([-reach, reach]) / 3.5
            marks.append(Lines(np.column_stack([z + run, h + slope * run]), "line"))
        marks.append(Points(z, h, "disc", "changed"))
    return Panel(Axis((-reach, reach), "z"), Axis(up), marks)
