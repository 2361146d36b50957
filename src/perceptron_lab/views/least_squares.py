"""Regression without search: the answer that descent is heading for."""

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import number, vector
from perceptron_lab.views import history
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.plot import plot_scene
from perceptron_lab.views.plotted import Plotted
from perceptron_lab.views.scene import Scene, saying
from perceptron_lab.views.subject import Subject, wait_for
lazy from perceptron_lab.explain.reports import closed_form, redundancy


def suits(setup: Setup) -> bool:
    return setup.learner.is_least_squares


@remembered
def working(segment: Segment, digits: int) -> list[Line]:
    """Return the sums that give the best line, or only its weights if there are no such sums."""
    setup = segment.setup
    fit = wait_for(segment.facts.least_squares)
    lines: list[Line] = []
    is_scaled = bool(setup.scaling or setup.target_scaling)
    for label, text in [] if is_scaled else closed_form(setup, fit):
        if label == "sums":
            lines.append([(text, "text")])
        else:
            head, equals, result = text.rpartition(" = ")
            line = [(f"{label} ", "heading"), (head + equals, "text")]
            lines.append([*line, (result, "changed" if equals else "text")])
    if not lines:
        unscaled = setup.unscaled(fit.weights)
        weights = (fit.weights if unscaled is None else unscaled)[setup.problem.shown_weights]
        units = " in the file's units" if is_scaled and unscaled is not None else ""
        lines.append([("w solves XᵀX·w = Xᵀf: the error's slope is 0 there.", "dim")])
        lines.append(
            [("w = ", "heading"), (vector(weights, digits, 30), "changed"), (units, "dim")]
        )
    if setup.learner.penalties:
        lines.append([("This leaves out the penalty, so descent ends elsewhere.", "dim")])
    return lines + [[(note, "text")] for note in redundancy(setup, fit)]


def scene(subject: Subject) -> Scene:
    run, setup, digits = subject.run, subject.setup, subject.digits
    if not suits(setup):
        return saying("Least squares is the goal of a single linear unit.")
    if not (fit := subject.fetch(run.segment.facts.least_squares)):
        return saying("Solving…")
    now = history.meter_of(run.segment, history.PRESENT_WORK * subject.room.detail).error(
        run.state.w
    )
    errors = [("least error ", "dim"), (number(fit.error * setup.error_unit, digits), "right")]
    errors += [("   error now ", "dim"), (number(now * setup.error_unit, digits), "text")]
    plot = Plotted(setup, run.experiment.setup.data, subject.room, fit.weights, "least squares")
    return plot_scene(plot, [*working(run.segment, digits), errors])
