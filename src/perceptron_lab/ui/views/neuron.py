"""The unit as a neuron, with this step's numbers, beside its activation curve."""

import numpy as np

from perceptron_lab.explain.symbols import Line, sub, unit_name
from perceptron_lab.formulas import arithmetic, arrays
from perceptron_lab.run.step import Step
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.views.axes import Axes, lay_out
from perceptron_lab.ui.views.graph import PLOTEXT, graph
from perceptron_lab.ui.views.marks import scatter, stamp

REACH = 6.5  # of z
MORAL = "Only a slope can pass blame to a layer below."


def draw(box: Box, lab: Lab) -> None:
    step, inner = lab.last_step, box.inner
    if (
        not step
        and not lab.quiz.predicting
        and lab.has(lab.run.state.step + 1)
        and not lab.run.next_edit
    ):
        step = lab.run.step(lab.run.state.step + 1)
    if not step or not lab.peek(PLOTEXT):
        return inner.write_centred([("No example is at the inputs.", "dim")] * (not step))
    when = "next: " * (step.number > lab.run.state.step)
    box.label(box.top, [(f"{when}row {step.row + 1}", "dim")])
    wide = inner.width >= 70
    left = inner.part(1, 0, 34 if wide else 23, inner.height - 1)
    notes = slopes(step)
    lines = [*wiring(step, max(left.height - len(notes), 2), wide), [], *notes]
    lines = [line for line in lines if line or len(lines) <= left.height]
    left.write_lines(0, max((left.height - len(lines)) // 2, 0), lines)
    inner.write(1, inner.height - 1, [(MORAL, "dim")])
    draw_curves(box, inner.part(left.width + 1, 0, height=inner.height - 1), step)
    return None


def wiring(step: Step, most: int, wide: bool) -> list[Line]:
    """x_j·w_j, gathered into z, and then h."""
    (weights, x), sizes = step.last_unit, step.setup.problem.layout.sizes
    w, digits, most = step.before.w[weights], 4 if wide else 3, most - 1
    count = len(x) if len(x) <= most else max(most - 1, 0)
    names = [unit_name(sizes, len(sizes) - 2, j) if j else "x₀" for j in range(count)]
    rows = [
        (f"{name} {'= ' * wide}", number(x[j], digits), sub("w", j) + " = ", number(w[j], digits))
        for j, name in enumerate(names)
    ]
    a, b, c, d = (max(map(len, column)) for column in zip(("",) * 4, *rows, strict=True))
    lines: list[Line] = [
        [(f"{name:<{a}}", "dim"), (f"{value:>{b}}", "text"), (" ─× ", "faint"),
         (f"{called:<{c}}" * wide, "dim"), (f"{weight:>{d}}", "changed"), (" ─", "faint")]
        for name, value, called, weight in rows
    ]  # fmt: skip
    width = a + b + c * wide + d + 6
    if count < len(x):
        lines.append([(f"{len(x) - count} more ─".rjust(width), "dim")])
    for k, line in enumerate(lines):
        line.append(("┤" if k else "╮", "faint"))
    z, h = number(step.z, digits), number(step.h, digits)
    lines[-1] += [(" Σ", "strong")]
    out = [("z = ", "dim"), (z, "strong"), (" → ", "faint"), ("h = ", "dim"), (h, "strong")]
    return [*lines, out]


def slopes(step: Step) -> list[Line]:
    smooth = (h := arithmetic.sigmoid(step.z)) * (1 - h)
    lines: list[Line] = [
        [("slope at this z", "dim")],
        [("threshold ", "negative"), ("0" if step.z else "a jump", "text")],
        [("sigmoid   ", "positive"), (number(smooth, 3), "text")],
    ]
    return lines + [[("linear    ", "vector"), ("1", "text")]] * (step.setup.learner.is_linear)


def draw_curves(box: Box, area: Canvas, step: Step) -> None:
    low = step.setup.low if step.setup.learner.counts_mistakes else 0.0
    room = (1 - low) / max(area.height - 1, 1) / 2 * (1 + 2 * (area.height > 12))
    across, up = (-REACH, REACH), (low - room, 1 + room)
    labels = [(y, number(y)) for y in (low, 0.5, 1)]
    page, axes = lay_out(box, area, across, up, ("z", ""), up_ticks=labels)
    z = float(np.clip(step.z, -REACH + 0.01, REACH - 0.01))
    stamp(page, np.s_[:, axes.cells(z, 0)[0][0]], "before", "faint")
    zs = np.linspace(-REACH, REACH, 41)
    if step.setup.learner.is_linear:
        graph(page, axes, np.array(up), np.array(up), "vector")
    jump = np.array([-REACH, 0, 0, REACH]), np.array([low, low, 1, 1])
    graph(page, axes, *jump, "negative", "#" * page.ascii)
    graph(page, axes, zs, arrays.sigmoid(zs), "positive")
    draw_tangent(page, axes, z)
    scatter(page, axes, z, np.clip(step.h, low, 1), "here")


def draw_tangent(page: Canvas, axes: Axes, z: float) -> None:
    h, steps = arithmetic.sigmoid(z), np.linspace(-1.8, 1.8, 7)
    if page.height > 12:
        scatter(page, axes, z + steps, h + steps * h * (1 - h), "goal", "text")
