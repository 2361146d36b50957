"""Whether any weights get every row right, with the evidence drawn on the plot."""

from dataclasses import replace

from perceptron_lab.analysis.margin import Gap, widest_gap
from perceptron_lab.analysis.separability import Separability
from perceptron_lab.experiment.settings import Settings
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line
from perceptron_lab.run.reasons import proof
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment
from perceptron_lab.text import number, vector
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.plot import can_take_points, plot_scene
from perceptron_lab.views.plotted import Plotted
from perceptron_lab.views.scene import Scene, saying
from perceptron_lab.views.subject import Subject
from perceptron_lab.work import Background


def suits(setup: Setup) -> bool:
    return setup.data.classes is not None


def theorem_applies(run: Run) -> bool:
    """Whether this is a plain perceptron, from zero weights, with a fixed α and no edits."""
    learner, settings = run.setup.learner, run.setup.settings
    is_perceptron = learner.goal == "no mistakes" and learner.is_plain and learner.layout.is_single
    has_plain_steps = settings.batch == 1 and settings.alpha > 0 and not settings.decay
    is_from_zero = not any(settings.weights) and not run.applied
    return is_perceptron and has_plain_steps and is_from_zero and not settings.margin


def bound(run: Run, found: Separability, digits: int) -> Line:
    """State the convergence theorem's bound. Its γ counts the bias, so it is not half the gap."""
    settings = run.setup.settings
    if not found.margin or not found.mistake_bound or not run.setup.has_two_classes:
        return []
    gamma, radius = number(found.margin, min(digits, 3)), number(found.radius, min(digits, 3))
    most = number(found.mistake_bound, max(digits, 6) if found.mistake_bound > 999 else digits)
    line = [(f"γ = {gamma}{' (with x₀)' if settings.x0 else ''}, R = {radius}: ", "text")]
    if not theorem_applies(run):
        return [*line, (f"(R/γ)² = {most}", "strong"), (" bounds a plain perceptron.", "text")]
    line += [("at most ", "text"), (f"(R/γ)² = {most}", "strong"), (" updates; ", "text")]
    return [*line, (f"{run.state.updates:,} so far.", "strong")]


@remembered
def gap_of(segment: Segment) -> Background[Gap | None]:
    """Return the search for the widest gap. It is in the file's own units, as the plot is."""
    data, x0 = segment.setup.data, segment.setup.settings.x0
    return Background(
        lambda: widest_gap(data.expand(data.values), data.positive, x0), data.cells.size < 500
    )


@remembered
def as_perceptron(segment: Segment, is_scaled: bool) -> Setup:
    """Return the same examples with the plain units that separating weights belong to."""
    setup, old = segment.setup, segment.setup.settings
    rule = "signed" if old.rule == "signed" else "perceptron"
    settings = Settings(
        rule=rule, labels=old.labels, tie=old.tie, x0=old.x0, kernel=old.kernel, classes=old.classes
    )
    return Setup.of(setup.data, settings, setup.scaling if is_scaled else None)


def scene(subject: Subject) -> Scene:
    run, setup, digits = subject.run, subject.setup, subject.digits
    if not suits(setup):
        return saying("Separability is about classes. This f is a number.")
    if not (found := subject.fetch(run.segment.facts.separability)):
        return saying("Solving the linear program…")
    room = subject.room
    if not room.is_figure:  # on a screen, about 130 characters of words stand above the plot
        room = room._replace(rows=max(room.rows - 1 - 130 // room.columns, 3))
    plot = Plotted(setup, run.experiment.setup.data, room, None, pair=subject.inputs_shown)
    if found.weights is None:
        plot = replace(
            plot, witness=found.witness, w=None if can_take_points(setup) else run.state.w
        )
        return plot_scene(plot, [why_not(found)])

    verdict = [("Separable. ", "right")]
    plot = replace(
        plot, setup=as_perceptron(run.segment, True), w=found.weights, called="one answer"
    )
    has_gap = setup.has_two_classes and not (setup.learner.kernel or setup.settings.fixed_bias)
    if has_gap and (gap := subject.fetch(gap_of(run.segment))):
        plain = as_perceptron(run.segment, False)
        plot = replace(plot, setup=plain, w=gap.weights, margin=1.0, called="widest gap")
        weights = gap.weights[plain.problem.shown_weights]
        verdict += [("Widest gap ", "text"), (number(gap.width, digits), "strong")]
        verdict += [(" at ", "text"), (f"w = {vector(weights, digits, 6)}", "strong")]
        verdict += [(". ", "text")]
    return plot_scene(plot, [verdict + bound(run, found, digits)])


def why_not(found: Separability) -> Line:
    if found.separable is None:
        return [("Undecided: these data are too large, or too close to call.", "changed")]
    remedy = " A bias that is free to move would do it." if found.bias_is_obstacle else ""
    return [("Not separable. ", "wrong"), (f"{proof(found, 8).capitalize()}.{remedy}", "text")]
