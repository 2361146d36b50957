"""The error that descent brings down, as a function of the weights."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.problem import Problem
from perceptron_lab.run.cost import step_cost
from perceptron_lab.run.segment import Segment
from perceptron_lab.views.fields import contours, finite, grid, grid_shape
from perceptron_lab.views.history import sample
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.scene import Lines, Shading
from perceptron_lab.views.spans import Span
from perceptron_lab.views.subject import Pair, Room
from perceptron_lab.views.tints import HEIGHTS

WORK = 1.5e6  # for one landscape, as step_cost counts it
MOST_POINTS = 5000  # in its grid
MOST_SEARCHED = 8  # weights of a surface whose minimum is looked for
NUDGE = 1e-6  # of a weight, for a finite difference
FEW_ROWS = 12  # whose own lines can be told apart


class Landscape(NamedTuple):
    """The error over two weights, as shading and contours."""

    shading: Shading
    lines: Lines
    is_sampled: bool


def rows_used(problem: Problem, room: Room) -> Ints:
    """Return the rows that the error is measured on: all of them, or as many as time allows."""
    return sample(problem.m, np.clip(WORK / step_cost(problem) / 300, 30, 400) * room.detail**0.5)


def counts_mistakes(problem: Problem) -> bool:
    """Whether the height is the share of mistakes. With a penalty it is the hinge loss instead."""
    learner = problem.learner
    return learner.counts_mistakes and not (learner.penalties and learner.descended_loss)


@np.errstate(all="ignore")
def heights(problem: Problem, weights: Floats, rows: Ints) -> Floats:
    """For each of a stack of weights, return the error on these rows, with any penalty."""
    learner, X, F = problem.learner, problem.X[rows], problem.F[rows]
    if learner.counts_mistakes and learner.descended_loss and not counts_mistakes(problem):
        z = hypothesis.sums(problem, weights, X)
        errors = hypothesis.of_examples(problem, learner.descended_loss, z, F.T).sum(1).mean(-1)
    else:
        errors = hypothesis.errors(problem, weights, X, F)
    if not counts_mistakes(problem):
        errors = errors + hypothesis.penalty(problem, weights)
    return finite(errors)


@remembered
def landscape(
    segment: Segment, across: Span, up: Span, pair: Pair, others: bytes, room: Room
) -> Landscape:
    """Return the landscape over a pair of weights. `others` has the bytes of w, for the rest."""
    problem = segment.problem
    rows = rows_used(problem, room)

    def weights_over(columns: int, lines: int) -> Floats:
        weights = np.tile(np.frombuffer(others), (columns * lines, 1))
        weights[:, pair] = grid(across, up, columns, lines).reshape(-1, 2)
        return weights

    points = WORK / step_cost(problem) / len(rows)
    if len(problem.shown_weights) == 2:  # it is worked out only once, so it can be finer
        points *= 4
    points = min(points, MOST_POINTS) * room.detail**0.5
    shape = grid_shape(room.aspect, 4 * points if room.is_figure else points)
    field = heights(problem, weights_over(*shape), rows).reshape(shape[::-1])
    low, high = field.min(), np.quantile(field, 0.98)
    shares = np.arange(1, len(HEIGHTS)) / len(HEIGHTS)
    # Near a minimum the error grows as a square, so these levels give evenly spaced rings.
    levels = low + ((high - low) or 1) * (shares if counts_mistakes(problem) else shares**2.4)
    if counts_mistakes(problem) and problem.layout.is_single and problem.m <= FEW_ROWS:
        z = hypothesis.layer_sums(problem, weights_over(2, 2), problem.X)[-1].reshape(2, 2, -1)
        path = np.concatenate([contours(finite(z[..., row]), across, up) for row in rows])
        lines = Lines(path, "contour", meaning="a row's z = 0")
    else:
        drawn = levels if room.rows > 14 else levels[::2]
        lines = Lines(contours(field, across, up, drawn), "contour", meaning="equal error")
    shading = Shading(field, across, up, levels.tolist(), list(HEIGHTS), "more error")
    return Landscape(shading, lines, len(rows) < problem.m)


@remembered
@np.errstate(all="ignore")
def bottom_of_surface(segment: Segment) -> Floats | None:
    """Return a minimum downhill of the start, found by Newton's method with a line search."""
    problem, w = segment.problem, segment.start.w
    if len(w) > MOST_SEARCHED:
        return None
    nudges = NUDGE * np.eye(len(w))
    strides = np.append(0, 2.0 ** np.arange(-30, 4))[:, None]

    def loss(weights: Floats) -> Floats:
        return heights(problem, weights, np.arange(1))

    for _ in range(40):
        push = finite(hypothesis.surface_push(problem, w))
        hessian = [(push - hypothesis.surface_push(problem, w + nudge)) / NUDGE for nudge in nudges]
        newton = np.linalg.lstsq(finite(np.array(hessian)), push)[0]
        tries = finite(np.vstack([w + strides * newton, w + strides * push]))
        last = w
        w = tries[loss(tries).argmin()]
        if np.abs(w - last).max() <= 1e-9 * (1 + np.abs(w).max()):
            nearby = loss(w + 1000 * np.vstack([nudges, -nudges]))
            is_minimum = (nearby > loss(w[None])).all()  # and not a saddle or a plateau
            return w if is_minimum and np.abs(w).max() < 1e6 else None
    return None
