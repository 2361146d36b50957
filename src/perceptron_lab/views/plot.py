"""The plot: the examples, and what the learner makes of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.symbols import Line
from perceptron_lab.views import curve_plot, plane_plot, projections, weight_space
from perceptron_lab.views.planes import principal_plane
from perceptron_lab.views.plotted import Comparison, Plotted
from perceptron_lab.views.scene import Scene, saying
from perceptron_lab.views.subject import Subject, pinned_name

FAITHFUL = 0.8  # a plane with this share of the data's variance can stand for the whole


def suits(setup: Setup) -> bool:
    return not setup.learner.is_surface


def can_take_points(setup: Setup) -> bool:
    """Whether a place on the plot is all that a row needs, so that a cursor can add one."""
    data = setup.data
    if data.classes and len(data.inputs) == 2:
        return True
    return len(data.inputs) == setup.layout.outputs == 1 and not setup.learner.is_surface


def plot_scene(plot: Plotted, text: Sequence[Line] = ()) -> Scene:
    """Return a scene with the kind of plot that suits the data, and any text above it."""
    setup, data = plot.setup, plot.setup.data
    if len(data.inputs) == len(data.targets) == 1:
        panel = curve_plot.panel(plot)
    elif data.classes and (len(data.inputs) == 2 or plot.pair):
        panel = plane_plot.panel(plot)
    elif plot.w is None:
        return saying("This plot would give the answer away.")
    elif not len(data):
        return saying("There are no rows.")
    elif not data.classes:
        panel = projections.predicted_against_actual(plot, plot.w)
    elif setup.has_two_classes:
        panel = projections.distances(plot, plot.w)
    elif len(plot.first) > 2 and principal_plane(plot.first).share >= FAITHFUL:
        panel = plane_plot.panel(plot)
    else:
        panel = projections.by_predicted_class(plot, plot.w)
    return Scene([replace(panel, text=text)])


def comparisons_of(subject: Subject) -> Iterator[Comparison]:
    """Yield the other weights that are worth comparing: the best, the average and the pinned."""
    run, setup, pinned = subject.run, subject.setup, subject.pinned
    learner = setup.learner
    if learner.is_least_squares and len(setup.data) and not subject.hides_best:
        if not learner.penalties and (fit := subject.fetch(run.segment.facts.least_squares)):
            yield Comparison(setup, fit.weights, "least squares", "right")
        elif learner.penalties and (least := subject.fetch(run.segment.facts.minimum)):
            yield Comparison(setup, least.weights, "penalised minimum", "right")
    if learner.averaged and run.state.step:
        yield Comparison(setup, run.state.average, "average", "vector", "dashed")
    if pinned and pinned.setup.data.inputs == setup.data.inputs:
        same_kind = bool(pinned.setup.data.classes) == bool(setup.data.classes)
        if same_kind or len(setup.data.inputs) == 1:
            name = pinned_name(pinned.setup, setup)
            yield Comparison(pinned.setup, pinned.state.w, name, "pinned", "dashed")


def margin_of(setup: Setup) -> float:
    """Return the value of f·z that the rule asks of every example."""
    return 1.0 if setup.learner.goal == "margin" else setup.settings.margin


def scene(subject: Subject) -> Scene:
    setup = subject.setup
    if setup.learner.is_surface:
        return weight_space.scene(subject)
    first = subject.run.experiment.setup.data
    plot = Plotted(
        setup, first, subject.room, None, row=subject.current_row, pair=subject.inputs_shown
    )
    if subject.is_asking:
        return plot_scene(plot)
    earlier = subject.earlier_w
    when = "step" if subject.moment else "edit"
    before = None if earlier is None else Comparison(setup, earlier, f"before this {when}", "dim")
    plot = replace(plot, w=subject.w, before=before, comparisons=tuple(comparisons_of(subject)))
    return plot_scene(replace(plot, margin=margin_of(setup), shows_sides=not subject.is_predicting))
