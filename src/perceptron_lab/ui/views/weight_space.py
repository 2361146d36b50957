"""The error as a landscape over two weights, with the path that the run has taken."""

from math import ceil, log2

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.explain.symbols import weight_name
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.segment import Segment, step_cost
from perceptron_lab.ui import history
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.lab import Lab
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.palette import BANDS, GROUND
from perceptron_lab.ui.views.axes import Axes, Range, lay_out
from perceptron_lab.ui.views.marks import enlarged, legend, scatter, solid, stamp, strokes
from perceptron_lab.ui.views.scene import remark

WORK = 2.5e6  # for one landscape, as step_cost counts it
NUMBERED = 9  # updates


def chosen_pair(lab: Lab) -> tuple[int, int]:
    return lab.viewing.weights_shown or ((0, 1) if len(lab.run.state.w) == 2 else (1, 2))


def minimum_of(lab: Lab) -> Floats | None:
    segment = lab.run.segment
    if segment.problem.layout.is_network or segment.problem.learner.counts_mistakes:
        return None
    if segment.problem.learner.is_linear:
        return getattr(lab.peek(segment.facts.least_squares), "weights", None)
    return getattr(lab.peek(segment.facts.minimum), "weights", None)


def ranges(path: Floats, goal: Floats | None) -> list[Range]:
    """They hold still, but double when the path needs it. A runaway path leaves the page."""
    centre = path[0] if goal is None else (path[0] + 2 * goal) / 3
    needed = 1.15 * np.abs(path - centre).max()
    if goal is None:
        half = 2.0 ** ceil(log2(needed)) if needed > 1e-100 else 1.0
    else:
        least = float(np.abs(path[0] - goal).max()) or 1.0
        half = least * (1 if needed <= least else 2)
    half = max(half, 1e-9 * np.abs(centre).max(), 1e-100)
    return [(float(at - half), float(at + half)) for at in centre]


@remembered
def landscape(
    segment: Segment, axes: Axes, pair: tuple[int, int], others: bytes
) -> tuple[np.ndarray, bool]:
    """A band for each cell, and whether every row went into it."""
    problem, cost = segment.problem, step_cost(segment.problem)
    rows = history.sample(problem.m, np.clip(WORK / cost / 300, 30, 400))
    share = min(1.0, (WORK / cost / len(rows) / (axes.width * axes.height)) ** 0.5)
    share = min(share, (2000 / (axes.width * axes.height)) ** 0.5)
    xs, ys = np.meshgrid(*axes.grid(*(max(3, int(n * share)) for n in (axes.width, axes.height))))
    weights = np.tile(np.frombuffer(others), (xs.size, 1))
    weights[:, pair[0]], weights[:, pair[1]] = xs.ravel(), ys.ravel()
    errors = hypothesis.errors(problem, weights, problem.X[rows], problem.F[rows])
    errors = enlarged(errors.reshape(xs.shape), axes.height, axes.width)
    height = (errors - errors.min()) / (np.ptp(errors) or 1)
    height = height if problem.learner.counts_mistakes else height**0.35
    bands = np.minimum(height * BANDS + 1e-6, BANDS - 1).astype(np.uint8)
    return GROUND["band0"] + bands, len(rows) == problem.m


def trail(axes: Axes, path: Floats, fineness: int) -> Flags:
    dots = fineness * np.column_stack(axes.places(*path.T))
    return strokes((fineness * axes.height, fineness * axes.width), dots[:-1], dots[1:])


def draw_zigzag(page: Canvas, axes: Axes, path: Floats, updates: int) -> bool:
    """A few strides to and fro would merge into a blot, so their ends are numbered instead."""
    path = path[np.append(True, np.diff(path, axis=0).any(axis=1))]
    places = np.column_stack(axes.places(*path.T))
    strides = np.diff(places, axis=0)
    turns = (strides[1:] * strides[:-1]).sum(axis=1) < -page.width / 2
    if not (len(strides) == updates <= NUMBERED and turns.any()):
        return False
    stamp(page, trail(axes, path, 1), "before")
    for k, (x, y) in enumerate(np.floor(places[1:]).astype(int).tolist(), 1):
        page.write(x, y, [(str(k), "strong")])
    return True


def draw(box: Box, lab: Lab) -> None:
    run, pair = lab.run, chosen_pair(lab)
    path, goal = history.path(run)[:, pair], minimum_of(lab)
    goal = None if goal is None else goal[list(pair)]
    names = weight_name(run.setup.problem, pair[0]), weight_name(run.setup.problem, pair[1])
    across, up = ranges(path, goal)
    page, axes = lay_out(box, box.inner, across, up, names)
    others = run.state.w.copy()
    others[list(pair)] = 0
    page.grounds[:], whole = landscape(run.segment, axes, pair, others.tobytes())

    pinned = (
        lab.viewing.pinned
        if lab.viewing.pinned and len(lab.viewing.pinned.state.w) == len(others)
        else None
    )
    if pinned:
        stamp(page, trail(axes, history.path(pinned)[:, pair], 1), "pinned")
    if not draw_zigzag(page, axes, path, run.state.updates):
        solid(page, trail(axes, path, 2))
    notes = ["other weights as now"] * (len(others) > 2) + ["from a sample"] * (not whole)
    if not axes.cells(*path[-1])[2][0]:
        remark(page, "the weights have left the page")
    elif notes:
        page.write_right(page.height - 1, [(f" {', '.join(notes)} ", "dim")])
    for name, place in ("start", path[0]), ("minimum", goal), ("here", path[-1]):
        if place is not None:
            scatter(page, axes, place[0], place[1], name)
    marks = {
        "here": "now",
        "minimum": "minimum" * (goal is not None),
        "pinned": "pinned" * bool(pinned),
    }
    short, full = legend(page, **marks), legend(page, start="start", **marks)
    box.label(box.top, [*full, ("  each band is more error", "dim")], full, short, short[:2])
