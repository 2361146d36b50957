"""Errors now and along the run, cheap enough for every frame. Large data are sampled."""

from time import perf_counter

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.experiment import Experiment
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import State
from perceptron_lab.run.run import Run
from perceptron_lab.run.segment import Segment, step_cost
from perceptron_lab.views.memo import remembered

NOW, PAST = 1.5e6, 1.5e5  # work, as step_cost counts it, for one error
GOLDEN = 0.6180339887498949
PATIENCE = 0.004  # seconds of a frame that may go to one curve


def sample(m: int, most: float) -> Ints:
    """Rows spread over the data, in step with no pattern that they may have."""
    if m <= most:
        return np.arange(m)
    edges = np.arange(int(most) + 1) * m // int(most)
    within = np.arange(int(most)) * GOLDEN % 1 * np.diff(edges)
    return np.asarray(edges[:-1] + within, np.int64)


class Gauge:
    def __init__(self, problem: Problem, X: Floats, F: Floats, work: float) -> None:
        most = max(200, work / step_cost(problem))
        self.problem, self.exact = problem, len(X) <= most
        rows = slice(None) if self.exact else sample(len(X), most)
        self.X, self.F = X[rows], F[rows]
        self.known: dict[bytes, float] = {}

    def error(self, w: Floats) -> float:
        if (key := w.tobytes()) not in self.known:
            if len(self.known) > 1500:
                self.known.clear()
            self.known[key] = float(hypothesis.errors(self.problem, w, self.X, self.F))
        return self.known[key]


@remembered
def gauges(_: Dataset) -> dict[tuple[float, bool], Gauge]:
    return {}


def gauge(segment: Segment, work: float, unseen: Experiment | None = None) -> Gauge:
    """Of the empirical error, or of that on the experiment's unseen examples."""
    problem, known, key = segment.problem, gauges(segment.setup.data), (work, unseen is not None)
    if key not in known:
        known[key] = Gauge(problem, *(unseen.unseen if unseen else (problem.X, problem.F)), work)
    return known[key]


def milestones(run: Run) -> list[tuple[Segment, State]]:
    """Checkpoints up to the present, which is the last. They thin out as the run grows."""
    ends = [edit.step - 1 for edit in run.edits[: run.applied]] + [run.state.step - 1]
    passed = zip(run.judges, ends, strict=False)
    found = [(j.segment, state) for j, end in passed for state in j.segment.marks(end)]
    return [*found, (run.segment, run.state)]


def curve(run: Run, most: int, unseen: bool = False) -> tuple[Floats, Floats, bool]:
    """Steps, the error at each, and whether there was time to find them all."""
    marks = milestones(run)
    every = 1 << ((len(marks) - 1) // max(most - 1, 1)).bit_length() if len(marks) > most else 1
    points, deadline, whole = list[tuple[int, float]](), perf_counter() + PATIENCE, True
    for segment, state in reversed([*marks[:-1:every], marks[-1]]):
        meter = gauge(segment, PAST, run.experiment) if unseen else gauge(segment, PAST)
        if not points or state.w.tobytes() in meter.known or perf_counter() < deadline:
            points.append((state.step, meter.error(state.w)))
        else:
            whole = False
    steps, errors = np.array(points[::-1], float).T
    return steps, errors, whole
