"""Problems for the tests of the rule, and checks on how a learner takes them in."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from perceptron_lab.rules.network import Layers

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import loop, rule
from perceptron_lab.rules.learner import Learner
from perceptron_lab.rules.problem import Problem, State

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]


class Interpreted(Learner):
    """Stays so, whatever other tests have compiled."""

    @property
    def is_compiled(self) -> bool:
        return False


def pose(
    unit: int, features: ArrayLike, targets: ArrayLike, *, x0: float = 1,
    hidden: Sequence[int] = (), activation: int = rule.SIGMOID, **settings: Any,
) -> Problem:  # fmt: skip
    given = np.array(features, float)
    X = np.column_stack([np.full(len(given), float(x0)), given])
    F = np.array(targets, float).reshape(len(X), -1)
    task = loop.Task(
        reach=np.abs(X).max(axis=0), alpha=1.0, decay=0.0, batch=1, mean=False, shuffled=False,
        seed=0, fixed_bias=False, low=0.0, tie=rule.TIE_POSITIVE, log_loss=False,
    )  # fmt: skip
    sizes = np.array([X.shape[1] - 1, *hidden, F.shape[1]])
    layers = Layers(sizes, activation) if hidden else None
    return Problem(unit, layers, task._replace(**settings), X, F)


def weight_count(problem: Problem) -> int:
    return sum((below + 1) * units for below, units in pairwise(problem.sizes))


def go(
    learner: Learner, state: State, steps: int, record: int = loop.NOTHING, lines: int = 1000
) -> tuple[State, Floats]:
    """Take the steps, past any verdict but divergence and however often the tape fills."""
    goal, tapes = state.step + steps, [np.empty((0, learner.line))]
    while state.step < goal and state.verdict != loop.DIVERGED:
        state, tape = learner.advance(state, goal - state.step, record, lines)
        tapes.append(tape)
    return state, np.concatenate(tapes)


def bits(state: State) -> tuple[object, ...]:
    return (
        state.step,
        state.clock.tolist(),
        *(
            [value.hex() for value in array.tolist()]
            for array in (state.w, state.total, state.mark)
        ),
    )


def test_a_learner_leaves_what_it_is_given_alone() -> None:
    problem, state = pose(rule.LINEAR, CORNERS, AND, alpha=0.1, batch=3), State.first(np.ones(3))
    before = bits(state)
    go(Interpreted(problem), state, 10)
    assert bits(state) == before
    assert problem.X.flags.writeable


def test_no_step_is_taken_without_room_on_the_tape() -> None:
    learner = Interpreted(pose(rule.THRESHOLD, CORNERS, AND))
    state, tape = learner.advance(State.first(np.zeros(3)), 5, loop.EACH_STEP, 0)
    assert (state.step, len(tape)) == (0, 0)
