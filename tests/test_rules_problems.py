"""Problems for the tests of the rule, and checks on how a learner takes them in."""

import numpy as np

from perceptron_lab.data.dataset import Dataset
from perceptron_lab.experiment.learners import learner_for
from perceptron_lab.experiment.settings import Settings
from perceptron_lab.rules import paper
from perceptron_lab.rules.problem import Examples, Hyperparameters, Problem
from perceptron_lab.rules.state import (
    DIVERGED,
    EACH_STEP,
    NOTHING,
    State,
    Tape,
)
from perceptron_lab.training.trainer import Trainer

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, XOR = [0, 0, 0, 1], [0, 1, 1, 0]


class Interpreted(Trainer):
    """Stays so, whatever other tests have compiled."""

    def __init__(self, problem):
        super().__init__(problem)
        self.train = None


def pose(unit, features, targets, *, x0=1, hidden=(), activation="sigmoid", **given):
    """A problem on bare numbers. `given` has hyperparameters, and any other settings."""
    features = np.array(features, float)
    X = np.column_stack([np.full(len(features), float(x0)), features])
    F = np.array(targets, float).reshape(len(X), -1)
    given |= {"order": "shuffled"} if given.pop("shuffled", False) else {}
    given |= {"loss": "log"} if given.pop("log_loss", False) else {}
    start = given.pop("start", [0.1])
    rule = {"rule": "network", "output": unit} if hidden else {"rule": unit}
    own = {name: value for name, value in given.items() if name not in ("low", "beta", "beta2")}
    settings = Settings(**rule, hidden=tuple(hidden), activation=activation, labels="01", **own)
    terms = tuple((j,) for j in range(features.shape[1]))
    learner = learner_for(settings, Dataset((), terms, ("f",) * F.shape[1], X))
    chosen = {name: value for name, value in given.items() if name in Hyperparameters._fields}
    return Problem(learner, Hyperparameters(**chosen), Examples(X, F), paper.denominator_of(start))


def weight_count(problem):
    return problem.layout.weight_count


def go(trainer, state, steps, record=NOTHING, lines=1000):
    """Take the steps, past any verdict but divergence and however often the tape fills."""
    goal, cells = state.step + steps, [np.empty((0, trainer.plan.line_length))]
    while state.step < goal and state.verdict != DIVERGED:
        state, tape = trainer.advance(state, goal - state.step, record, lines)
        cells.append(tape.cells)
    return state, Tape(np.concatenate(cells), trainer.problem.layout)


def bits(state):
    arrays = state.w, state.total, state.earlier, state.memories.ravel(), state.weight_sum
    return state.step, state.counters.tolist(), *(list(map(float.hex, a.tolist())) for a in arrays)


def test_a_learner_leaves_what_it_is_given_alone() -> None:
    problem, state = pose("linear", CORNERS, AND, alpha=0.1, batch=3), State.first(np.ones(3))
    before = bits(state)
    go(Interpreted(problem), state, 10)
    assert bits(state) == before
    assert problem.X.flags.writeable


def test_no_step_is_taken_without_room_on_the_tape() -> None:
    learner = Interpreted(pose("perceptron", CORNERS, AND))
    state, tape = learner.advance(State.first(np.zeros(3)), 5, EACH_STEP, 0)
    assert (state.step, len(tape)) == (0, 0)
