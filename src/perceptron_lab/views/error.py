"""The error over time: on the data, and on examples that the learner never meets."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil, log10

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.run.run import Run
from perceptron_lab.views import history
from perceptron_lab.views.fields import finite
from perceptron_lab.views.scene import Axis, Curve, Panel, Scene
from perceptron_lab.views.spans import around, log_ticks, ticks
from perceptron_lab.views.subject import Room, Subject, pinned_name

POINTS = 100  # on a curve
SHORT = 100  # steps, past which time is on a log scale
STEEP = 6  # the greatest error over the least, past which the error is on a log scale
UNSEEN = {"test": "held-out", "true": "true"}


def errors_of(subject: Subject, run: Run, unseen: bool) -> tuple[Floats, Floats]:
    """Return some steps, and the error at each in the file's own units."""
    past = history.error_history(run, POINTS, unseen)
    while not past.is_whole and not subject.draw_again:  # a figure can wait for all of it
        past = history.error_history(run, POINTS, unseen)
    if subject.draw_again and not past.is_whole:
        subject.draw_again()
    return past.steps, finite(finite(past.errors) * run.setup.error_unit)


def curves_of(subject: Subject, run: Run) -> Iterator[Curve]:
    """Yield a run's empirical error, and then its error on unseen examples if it has any."""
    if run is subject.run:
        name = "now" if run.setup.learner.is_surface else "empirical"
        ink, unseen_ink, whose = "line", "negative", ""
    else:
        name = pinned_name(run.setup, subject.setup)
        ink, unseen_ink, whose = "pinned", "pinned", "its "
    yield Curve(*errors_of(subject, run, unseen=False), ink, meaning=name)
    if kind := run.experiment.unseen_kind:
        yield Curve(
            *errors_of(subject, run, unseen=True), unseen_ink, "dotted", whose + UNSEEN[kind]
        )


def time_axis(curves: list[Curve], room: Room) -> tuple[Axis, list[Curve]]:
    """Return the axis of steps, and the curves on its scale. Its end moves only now and then."""
    last = max(curve.xs[-1] for curve in curves)
    is_long = last > SHORT
    end = ceil(log10(last) * 4) / 4 if is_long else max(10 * ceil(last / 10), 10)
    span = (-end / 40, end * 1.01)
    if not is_long:
        return Axis(span, "steps", ticks(span, room.columns / 9, 1)), curves
    # Step 0 has no logarithm, so it stands just left of step 1.
    curves = [replace(curve, xs=np.log10(np.maximum(curve.xs, 0.9))) for curve in curves]
    return Axis(span, "steps (log)", log_ticks(span, room.columns // 8)), curves


def scene(subject: Subject) -> Scene:
    room, learner, pinned = subject.room, subject.setup.learner, subject.pinned
    empirical, *unseen = curves_of(subject, subject.run)
    curves = [empirical, *unseen]
    if pinned and pinned.setup.problem.m:
        curves += curves_of(subject, pinned)
    across, curves = time_axis(curves, room)

    every = np.concatenate([curve.ys for curve in curves])
    high = float(every.max())
    low = float(every[every > 1e-100].min(initial=np.inf))
    # A log scale would flatten the rise in true error that shows overfitting.
    floor = max([low, *(float(curve.ys.min()) for curve in unseen)])
    name = "loss" if learner.is_surface else "error"
    if not learner.counts_mistakes and every.min() >= 0 and high / STEEP > floor:
        span = around([log10(low), log10(high)], 0.04)
        up = Axis(span, f"{name} (log)", log_ticks(span, room.rows // 2, (1, 2, 5)))
        curves = [replace(curve, ys=np.log10(np.maximum(curve.ys, low))) for curve in curves]
    else:
        span = around([0, every.min(), high if every.any() else 1], 0.04)
        up = Axis(span, "share wrong" if learner.counts_mistakes else name)
    dotted_first = sorted(curves, key=lambda curve: curve.stroke != "solid")[::-1]
    return Scene([Panel(across, up, dotted_first)])
