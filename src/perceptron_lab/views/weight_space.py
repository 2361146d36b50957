"""The error as a landscape over two weights, with the route that the run has taken."""

from math import ceil, log2

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.run.run import Run
from perceptron_lab.views.fields import finite
from perceptron_lab.views.landscape import bottom_of_surface, heights, landscape, rows_used
from perceptron_lab.views.route import next_change, route
from perceptron_lab.views.scene import Arrow, Axis, Lines, Mark, Panel, Points, Scene, arrow_end
from perceptron_lab.views.spans import Span, around, squared
from perceptron_lab.views.subject import Subject, pinned_name

LEFT_THE_PAGE = "the weights have left the page"


def weights_plotted(subject: Subject) -> list[int]:
    """Return the chosen weights, or else the first two. A bias is passed over if there are more."""
    problem = subject.setup.problem
    live = problem.shown_weights
    if subject.weights_shown:
        return list(subject.weights_shown)
    return live[1:3] if len(live) > 2 and live[0] in problem.layout.biases else live[:2]


def minimum_of(subject: Subject) -> Floats | None:
    """Return the weights with the least error, if there are any and they have been found."""
    segment, learner = subject.run.segment, subject.setup.learner
    if learner.is_surface:
        return bottom_of_surface(segment)
    if learner.layout.is_network or (learner.counts_mistakes and not learner.penalties):
        return None
    if learner.is_least_squares and not learner.penalties:
        fit = subject.fetch(segment.facts.least_squares)
        return fit.weights if fit else None
    least = subject.fetch(segment.facts.minimum)
    return least.weights if least else None


def spans_for(points: Floats, goal: Floats | None) -> list[Span]:
    """Return a span for each weight.

    The spans hold still, and grow in jumps when the route needs it. If there is a goal they grow
    only once, so a route that runs away leaves the page.
    """
    start = points[0]
    if goal is None or not (goal - start).any():
        centre = start
        needed = 1.15 * np.abs(points - start).max()
        half = 2 ** (ceil(2 * log2(needed)) / 2) if needed > 1e-100 else 1.0  # a power of √2
        halves = np.full(len(start), half)
    else:
        centre = (start + 2 * goal) / 3
        apart = np.abs(start - goal)
        halves = 0.85 * np.maximum(apart, apart.max() / 4)
        halves *= np.where(np.abs(points - centre).max(axis=0) > halves, 1.7, 1)
    halves = np.maximum(halves, max(1e-9 * np.abs(centre).max(), 1e-100))
    return [(float(at - half), float(at + half)) for at, half in zip(centre, halves, strict=True)]


def route_of(subject: Subject, run: Run) -> Floats:
    points, whole = route(run, can_wait=not subject.draw_again)
    if subject.draw_again and not whole:
        subject.draw_again()
    return finite(points)


def scene(subject: Subject) -> Scene:
    shown = weights_plotted(subject)
    goal = minimum_of(subject)
    pinned = subject.pinned
    routes = [route_of(subject, subject.run)[:, shown]]
    if pinned and len(pinned.state.w) == len(subject.w):
        routes.append(route_of(subject, pinned)[:, shown])
    goal = None if goal is None else goal[shown]
    spans = spans_for(np.concatenate(routes), goal)
    goal = None if subject.hides_best else goal
    if len(shown) == 1:
        return Scene([over_one_weight(subject, shown[0], spans[0], routes, goal)])
    return Scene([over_two_weights(subject, shown, spans, routes, goal)])


def route_marks(subject: Subject, routes: list[Floats], goal: Floats | None) -> list[Mark]:
    """Return the routes, with points where this run began, where it is, and where it should end."""
    own = routes[0]
    marks: list[Mark] = []
    if subject.pinned and len(routes) > 1:
        name = pinned_name(subject.pinned.setup, subject.setup)
        marks.append(Lines(routes[1], "pinned", meaning=name, is_tagged=True))
    marks += [
        Lines(own, "line"),
        Points(own[0, 0], own[0, 1], "ring", "text", "start" if subject.room.columns > 80 else ""),
    ]
    if goal is not None:
        name = "penalised minimum" if subject.setup.learner.penalties else "minimum"
        marks.append(Points(goal[0], goal[1], "diamond", "right", name))
    return [*marks, Points(own[-1, 0], own[-1, 1], "disc", "changed", "now")]


def over_two_weights(
    subject: Subject, shown: list[int], spans: list[Span], routes: list[Floats], goal: Floats | None
) -> Panel:
    run, setup, room = subject.run, subject.setup, subject.room
    # One scale for both weights shows right angles, but on a small page it would cramp a zigzag.
    across, up = spans
    if room.is_figure:
        across, up = squared(across, up, room.aspect)
    elif room.rows >= 16:
        across, up = squared(across, up, room.aspect, share=0.5)
    others = run.state.w.copy()
    others[shown] = 0
    ground = landscape(run.segment, across, up, (shown[0], shown[1]), others.tobytes(), room)
    travelled = route_marks(subject, routes, goal)
    marks: list[Mark] = [ground.shading, ground.lines]
    marks += [each for each in travelled if isinstance(each, Lines)]
    x, y = routes[0][-1]
    change = None if subject.is_predicting or run.next_edit else next_change(run)
    if change is not None:
        right, rise = finite(change[shown]).tolist()
        end = arrow_end((x, y), (right, rise), across, up, room.aspect, max(0.12, 2 / room.rows))
        if end:
            marks.append(Arrow((x, y), end, "changed", meaning="next update"))
    notes = {
        "other weights as now": len(setup.problem.shown_weights) > 2,
        "standardised": bool(setup.scaling or setup.target_scaling),
        "from a sample": ground.is_sampled,
    }
    inside = across[0] <= x <= across[1] and up[0] <= y <= up[1]
    return Panel(
        Axis(across, weight_name(setup.problem, shown[0])),
        Axis(up, weight_name(setup.problem, shown[1])),
        [*marks, *(each for each in travelled if isinstance(each, Points))],
        "" if inside else LEFT_THE_PAGE,
        ", ".join(note for note, applies in notes.items() if applies),
    )


def over_one_weight(
    subject: Subject, j: int, across: Span, routes: list[Floats], goal: Floats | None
) -> Panel:
    """Plot the error against a single weight, which makes the landscape a curve."""
    problem = subject.setup.problem

    def on_curve(values: Floats) -> Floats:
        weights = np.tile(subject.run.state.w, (len(values), 1))
        weights[:, j] = values.ravel()
        errors = heights(problem, weights, rows_used(problem, subject.room))
        return np.column_stack([values, errors * subject.setup.error_unit])

    curve = on_curve(np.linspace(*across, 2 * subject.room.columns))
    marks = route_marks(
        subject, list(map(on_curve, routes)), None if goal is None else on_curve(goal)[0]
    )
    remark = "" if across[0] <= routes[0][-1, 0] <= across[1] else LEFT_THE_PAGE
    name = "loss" if problem.learner.is_surface else "error"
    axes = Axis(across, weight_name(problem, j)), Axis(around(curve[:, 1]), name)
    return Panel(*axes, [Lines(curve, "vector"), *marks], remark)
