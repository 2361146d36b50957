"""The best weights that a perceptron saw, found afterwards if it kept no pocket."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.state import EACH_UPDATE
from perceptron_lab.run.cost import pocket_batch, pocket_cost, training_cost
from perceptron_lab.run.segment import Segment
from perceptron_lab.work import Work

MOST_WORK = 1e9  # as step_cost counts it


class Best(NamedTuple):
    """The weights with the least error so far."""

    weights: tuple[float, ...]
    error: float
    is_complete: bool  # every update was tried, and not just a sample of them


def best_seen(segment: Segment, step: int) -> Work[Best]:
    """The best weights up to this step. In a long run, only those at some checkpoints are tried."""
    problem, start, last = segment.problem, segment.start, segment.at(step)
    if segment.setup.settings.pocket:
        return Best(tuple(last.best), last.best_error, True)
    work = (last.updates - start.updates) * pocket_cost(problem)
    is_complete = work + (step - start.step) * training_cost(problem) <= MOST_WORK
    best = Best(tuple(start.w), hypothesis.error(problem, start.w), is_complete)
    for weights in after_each_update(segment, step) if is_complete else sampled(segment, step):
        if len(weights):
            errors = hypothesis.errors(problem, weights, problem.X, problem.F)
            if errors.min() < best.error:
                best = Best(tuple(weights[errors.argmin()]), float(errors.min()), is_complete)
        yield
    return best


def after_each_update(segment: Segment, step: int) -> Iterator[Floats]:
    """Stacks of weights, from a replay of the run."""
    state, lines = segment.start, pocket_batch(segment.problem)
    while state.step < step:
        steps = min(step - state.step, segment.stride)
        state, tape = segment.trainer.advance(state, steps, EACH_UPDATE, lines)
        yield tape.weights


def sampled(segment: Segment, step: int) -> Iterator[Floats]:
    """Stacks of one, from as many checkpoints as there is time to try, the latest first."""
    states = [*segment.checkpoints(step), segment.at(step)]
    stride = int(1 + len(states) * 4 * pocket_cost(segment.problem) // MOST_WORK)
    return (state.w[None] for state in states[::-stride])
