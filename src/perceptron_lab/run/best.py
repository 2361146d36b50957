"""The best weights that a perceptron saw, found afterwards if it kept no pocket."""

from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import EACH_UPDATE
from perceptron_lab.run.segment import Segment, pocket_batch, pocket_cost, training_cost
from perceptron_lab.work import Work

MOST_WORK = 1e9  # as step_cost counts it


class Best(NamedTuple):
    weights: tuple[float, ...]
    error: float
    is_complete: bool  # every update was tried, and not just a sample of them


def best_seen(segment: Segment, step: int) -> Work[Best]:
    problem, last, state = segment.problem, segment.at(step), segment.start
    if segment.setup.settings.pocket:
        return Best(tuple(last.best), last.best_error, True)
    work = (last.updates - state.updates) * pocket_cost(problem)
    complete = work + (step - state.step) * training_cost(problem) <= MOST_WORK
    best = Best(tuple(state.w), hypothesis.error(problem, state.w), complete)

    def better(candidates: Floats) -> Best:
        errors = hypothesis.errors(problem, candidates, problem.X, problem.F)
        if errors.min(initial=np.inf) >= best.error:
            return best
        return Best(tuple(candidates[errors.argmin()]), float(errors.min()), complete)

    if not complete:
        marks = [*segment.marks(step), last]
        for mark in marks[:: -int(1 + len(marks) * 4 * pocket_cost(problem) // MOST_WORK)]:
            best = better(mark.w[None])
            yield
    while complete and state.step < step:
        steps = min(step - state.step, segment.stride)
        state, tape = segment.trainer.advance(state, steps, EACH_UPDATE, pocket_batch(problem))
        best = better(tape.weights) if len(tape) else best
        yield
    return best
