"""The error now and along the run, found cheaply enough for every frame."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import EACH_UPDATE, State
from perceptron_lab.run.cost import step_cost
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment
from perceptron_lab.views.memo import remembered

# The work, as `step_cost` counts it, that may go to one error. Larger data are sampled.
PRESENT_WORK = 1.5e6
PAST_WORK = 1.5e5
LEAST_SAMPLE = 200  # rows
MOST_KEPT = 1500  # errors that one meter remembers
GOLDEN = 0.6180339887498949  # the fractional parts of its multiples are spread evenly
PATIENCE = 0.004  # seconds of a frame that may go to one history
SWING = 3  # updates after a checkpoint, whose errors show whether the error swings there
SHORT_HISTORY = 64  # checkpoints, up to which none is left out of a search for swings


def sample(m: int, most: float) -> Ints:
    """Return at most so many of m rows, evenly spread, and in step with no pattern in the data."""
    if m <= most:
        return np.arange(m)
    edges = np.arange(int(most) + 1) * m // int(most)
    offsets = np.arange(int(most)) * GOLDEN % 1 * np.diff(edges)
    return np.asarray(edges[:-1] + offsets, np.int64)


class ErrorMeter:
    """Measures the error of any weights on some examples, or on a sample if they are many."""

    def __init__(self, problem: Problem, X: Floats, F: Floats, work: float) -> None:
        most = max(LEAST_SAMPLE, work / step_cost(problem))
        self.problem = problem
        self.is_exact = len(X) <= most
        rows = slice(None) if self.is_exact else sample(len(X), most)
        self.X, self.F = X[rows], F[rows]
        self.known: dict[bytes, float] = {}

    def knows(self, w: Floats) -> bool:
        return w.tobytes() in self.known

    def error(self, w: Floats) -> float:
        key = w.tobytes()
        if key not in self.known:
            if len(self.known) > MOST_KEPT:
                self.known.clear()
            self.known[key] = float(hypothesis.errors(self.problem, w, self.X, self.F))
        return self.known[key]


@remembered
def meters_of(_: Dataset) -> dict[tuple[float, bool], ErrorMeter]:
    """Return the store of meters for these data. Segments with the same data share it."""
    return {}


def meter_of(segment: Segment, work: float, unseen: Experiment | None = None) -> ErrorMeter:
    """Return a meter of the empirical error, or of that on an experiment's unseen examples."""
    problem = segment.problem
    meters = meters_of(segment.setup.data)
    key = work, unseen is not None
    if key not in meters:
        X, F = unseen.unseen if unseen else (problem.X, problem.F)
        meters[key] = ErrorMeter(problem, X, F, work)
    return meters[key]


def checkpoints(run: Run) -> list[tuple[Segment, State]]:
    """Return the checkpoints so far, and then the present. They thin out as the run grows."""
    ends = [edit.step - 1 for edit in run.edits[: run.applied]] + [run.state.step - 1]
    found = []
    for judge, end in zip(run.judges, ends, strict=False):
        found += [(judge.segment, state) for state in judge.segment.checkpoints(end)]
    return [*found, (run.segment, run.state)]


class History(NamedTuple):
    """The error at some of a run's steps."""

    steps: Floats
    errors: Floats
    least: Floats  # of the errors at each of those steps, and just after it
    greatest: Floats
    is_whole: bool  # there was time to find them all


@remembered
def swings_of(_: Segment) -> dict[tuple[int, int, ErrorMeter], list[float]]:
    """Return the store of errors after checkpoints: by step, steps replayed and meter."""
    return {}


def errors_after(segment: Segment, state: State, steps: int, meter: ErrorMeter) -> list[float]:
    """Return the errors after the first few updates in the next so many steps."""
    _, tape = segment.trainer.advance(state, steps, EACH_UPDATE, SWING)
    if not len(tape):
        return []
    errors: list[float] = hypothesis.errors(meter.problem, tape.weights, meter.X, meter.F).tolist()
    return errors


def error_history(run: Run, most: int, unseen: bool = False, with_swings: bool = False) -> History:
    """Return the error at about `most` checkpoints. The latest are found first.

    Checkpoints are an even number of steps apart, so they can all fall on one side of a swing.
    `with_swings` also looks at the next few updates after each, unless the data are large.
    """
    unseen_in = run.experiment if unseen else None
    with_swings = with_swings and meter_of(run.segment, PAST_WORK, unseen_in).is_exact
    *earlier, present = checkpoints(run)
    if len(earlier) >= (max(most, SHORT_HISTORY) if with_swings else most):
        # With a power of two, the same checkpoints are chosen from one frame to the next.
        earlier = earlier[:: 1 << (len(earlier) // max(most - 1, 1)).bit_length()]

    deadline = perf_counter() + PATIENCE
    points: list[tuple[int, float, float, float]] = []
    is_whole = True
    next_step = run.state.step  # of the checkpoint after this one
    next_error = 0.0
    for segment, state in reversed([*earlier, present]):
        meter = meter_of(segment, PAST_WORK, unseen_in)
        swings = swings_of(segment)
        steps = SWING * segment.problem.hyperparameters.batch
        steps = min(steps, next_step - state.step - 1, segment.stride // 4) if with_swings else 0
        key = state.step, steps, meter
        next_step = state.step
        is_known = meter.knows(state.w) and (steps < 1 or key in swings)
        if points and not is_known and perf_counter() > deadline:
            is_whole = False
            continue
        if steps > 0 and key not in swings:
            swings[key] = errors_after(segment, state, steps, meter)
        error = meter.error(state.w)
        # An error that is only on its way to the next checkpoint's is no swing.
        low, high = sorted([error, next_error])
        extremes = [error, *(each for each in swings.get(key, ()) if not low <= each <= high)]
        points.append((state.step, error, min(extremes), max(extremes)))
        next_error = error
    steps_taken, errors_found, least, greatest = np.array(points[::-1], float).T
    return History(steps_taken, errors_found, least, greatest, is_whole)
