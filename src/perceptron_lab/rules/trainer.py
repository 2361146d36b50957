"""Runs the training loop on a problem: interpreted at first, and compiled when asked."""

from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.formulas.tree import names_in
from perceptron_lab.rules import compiling, loop
from perceptron_lab.rules.plan import Plan
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import DIVERGED, NOTHING, VERDICT, State, Tape
from perceptron_lab.rules.step_source import StepSource

CARRIED = ("w", "memories", "total", "weight_sum", "counters", "earlier")  # from state to state
COMPILED: dict[tuple[Plan, type[StepSource]], loop.Train] = {}


def flat(matrix: Floats) -> Floats:
    return np.require(matrix, float, ["C_CONTIGUOUS", "WRITEABLE"]).reshape(-1)


def update_inputs(problem: Problem) -> Floats:
    """The x of the update, for each row. With a kernel it reaches only the row's own count."""
    if problem.learner.kernel:
        return np.column_stack([problem.X[:, 0], np.eye(problem.m)])
    return problem.X


def delta_limit(problem: Problem, total_reach: float) -> float:
    """A |δ| below this makes a plain step that is safe to take."""
    given = problem.hyperparameters
    longest = min(loop.HUGE, loop.VAST / 1e17 / total_reach)  # 10¹⁵ such steps keep z below VAST
    rate = abs(given.alpha) * (1 if given.mean else min(given.batch, problem.m))
    # A δ moves w by up to rate·reach·δ; and however small α is, it shows that w is δ/reach.
    return longest / max(rate * total_reach, 1 / total_reach)


class Trainer:
    def __init__(self, problem: Problem, writer: type[StepSource] = StepSource) -> None:
        """Another `writer` gives the loop that a student's slip would make of it."""
        self.problem, self.plan = problem, Plan.of(problem)
        self.recipe = self.plan, writer
        self.train = COMPILED.get(self.recipe)
        learner, given, examples = problem.learner, problem.hyperparameters, problem.examples
        count, units = problem.layout.weight_count, len(problem.layout.units)
        order = range(1, problem.m + 1) if isinstance(given.order, str) else given.order
        blank = State.first(np.zeros(count), len(learner.memories))
        arrays: dict[str, Any] = {
            "X": flat(problem.X),
            "X_update": flat(update_inputs(problem)),
            "F": flat(problem.F),
            "lengths": examples.squared_lengths if "xx" in names_in(learner.delta) else np.zeros(0),
            "reach": np.resize(examples.reach, count),
            "order": np.arange(problem.m) if isinstance(order, range) else np.array(order) - 1,
            "shuffled_for": np.full(1, -1),
            "inputs": np.zeros(units + len(problem.layout.layers)),
            "changes": np.zeros(count),
            **{name: np.zeros(units) for name in "ZHD"},
            **{name: getattr(blank, name).flatten() for name in CARRIED},
        }
        total_reach = max(float(np.cumsum(examples.reach)[-1]), 1.0)
        numbers = given._asdict() | {
            "first_alpha": given.alpha,
            "delta_limit": delta_limit(problem, total_reach),
            "total_reach": total_reach,
            "w_denominator": problem.weight_denominator,
            "x_denominator": examples.denominator if self.plan.on_grid else 0,
        }
        kinds = {"batch": int, "seed": int, "mean": bool}
        self.carried = {name: arrays[name] for name in CARRIED}
        self.arrays = [arrays[name] for name in loop.ARRAYS]
        self.numbers = [kinds.get(name, float)(numbers[name]) for name in loop.NUMBERS]

    @property
    def is_compiled(self) -> bool:
        return self.train is not None

    def compile(self) -> None:
        """Slow, the first time. Other threads may go on using the trainer meanwhile."""
        if self.recipe not in COMPILED:
            arguments = (*self.arrays, *self.numbers, 0, 0, np.zeros(0))
            if train := compiling.compiled(loop.source(*self.recipe), arguments):
                COMPILED[self.recipe] = train
        self.train = COMPILED.get(self.recipe)

    def advance(
        self, state: State, steps: int, record: int = NOTHING, lines: int = 0
    ) -> tuple[State, Tape]:
        """Take `steps` steps, or fewer on a verdict or after `lines` lines of tape."""
        cells = np.empty((lines, self.plan.line_length))
        done, lines, diverged = self.run(state, steps, record, cells.reshape(-1))
        if diverged:  # again, stopping short of the step that spoils the weights
            self.run(state, done, record, cells.reshape(-1))
            self.carried["counters"][VERDICT] = DIVERGED
        left = {k: now.reshape(getattr(state, k).shape).copy() for k, now in self.carried.items()}
        after = replace(state, step=state.step + done, **left)
        return after, Tape(cells[:lines], self.problem.layout)

    def run(self, state: State, steps: int, record: int, tape: Floats) -> tuple[int, int, bool]:
        for name, array in self.carried.items():
            array[:] = getattr(state, name).reshape(-1)
        if self.train:
            return self.train(*self.arrays, *self.numbers, steps, record, tape)
        views = [array.data for array in self.arrays]  # these give plain floats, which are faster
        train = loop.interpreted(self.plan, self.recipe[1])  # type: ignore[arg-type]
        return train(*views, *self.numbers, steps, record, tape.data)
