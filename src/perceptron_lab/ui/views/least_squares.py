"""Regression without search: the answer that descent is heading for."""

from perceptron_lab.explain.reports import closed_form, redundancy
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import number, vector
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.views.plot import draw_scene
from perceptron_lab.ui.views.scene import Scene


@remembered
def working(segment: Segment) -> list[Line]:
    fit, lines = segment.facts.least_squares.results[0], list[Line]()
    for label, text in closed_form(segment.setup, fit):
        head, equals, result = text.rpartition(" = ") if label != "sums" else ("", "", text)
        line = [(f"{label} " * (label != "sums"), "heading"), (head + equals, "text")]
        lines.append([*line, (result, "changed" if equals else "text")])
    if not lines:
        lines = [[("w solves XᵀX·w = Xᵀf: the error's slope is 0 there.", "dim")]]
        lines.append([("w = ", "heading"), (vector(fit.weights, 6, 30), "changed")])
    return lines + [[(note, "text")] for note in redundancy(segment.setup, fit)]


def draw(box: Box, lab: Lab) -> None:
    run, inner = lab.run, box.inner
    if run.setup.settings.rule != "linear":
        return inner.write_centred([("Least squares is the linear unit's goal. Press 2.", "dim")])
    if not (fit := lab.peek(run.segment.facts.least_squares)):
        return inner.write_centred([("Solving…", "dim")])
    now = history.gauge(run.segment, history.NOW).error(run.state.w)
    errors = [("least error ", "dim"), (number(fit.error, 4), "right")]
    errors += [("   descent is at ", "dim"), (number(now, 4), "text")]
    lines = [part for line in [*working(run.segment), errors] for part in inner.wrap(line, 1)]
    inner.write_lines(1, 0, lines)
    if inner.height - len(lines) >= 5:
        scene = Scene(run.setup, run.experiment.setup.data, fit.weights, called="least squares")
        draw_scene(box, inner.part(0, len(lines)), scene)
    return None
