"""Runs the training loop on a problem: interpreted at first, and compiled when asked."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.formulas.tree import names_in
from perceptron_lab.rules.problem import Problem
from perceptron_lab.rules.state import DIVERGED, NOTHING, VERDICT, State, Tape
from perceptron_lab.training import compiling, loop
from perceptron_lab.training.plan import Plan
from perceptron_lab.training.step_source import StepSource

CARRIED = ("w", "memories", "total", "weight_sum", "counters", "earlier")  # from state to state
COMPILED: dict[tuple[Plan, type[StepSource]], loop.Train] = {}


def flat(matrix: Floats) -> Floats:
    return np.require(matrix, float, ["C_CONTIGUOUS", "WRITEABLE"]).reshape(-1)


def update_inputs(problem: Problem) -> Floats:
    """The x of the update, for each row. With a kernel it reaches only the row's own count."""
    if problem.learner.kernel:
        return np.column_stack([problem.X[:, 0], np.eye(problem.m)])
    return problem.X


def delta_limit(problem: Problem, sum_of_largest_x: float) -> float:
    """A |δ| below this makes a plain step that is safe to take."""
    given = problem.hyperparameters
    longest = min(
        loop.HUGE, loop.VAST / 1e17 / sum_of_largest_x
    )  # 10¹⁵ such steps keep z below VAST
    rate = abs(given.alpha) * (1 if given.mean else min(given.batch, problem.m))
    # A δ moves w by up to rate·x·δ; and however small α is, it shows that w is about δ/x.
    return longest / max(rate * sum_of_largest_x, 1 / sum_of_largest_x)


def loop_arrays(problem: Problem) -> dict[str, Any]:
    """The arrays that the loop reads, and those that it works in."""
    learner, examples, order = problem.learner, problem.examples, problem.hyperparameters.order
    weights, units = problem.layout.weight_count, len(problem.layout.units)
    blank = State.first(np.zeros(weights), len(learner.memories))
    return {
        "X": flat(problem.X),
        "X_update": flat(update_inputs(problem)),
        "F": flat(problem.F),
        "lengths": examples.squared_lengths if "xx" in names_in(learner.delta) else np.zeros(0),
        "largest_x": np.resize(examples.largest_x, weights),
        "order": np.arange(problem.m) if isinstance(order, str) else np.array(order) - 1,
        "shuffled_for": np.full(1, -1),  # the epoch whose order that is
        "inputs": np.zeros(units + len(problem.layout.layers)),  # of the layers after the first
        "changes": np.zeros(weights),
        **{name: np.zeros(units) for name in "ZHD"},  # each unit's z, h and δ
        **{name: getattr(blank, name).flatten() for name in CARRIED},
    }


def loop_numbers(problem: Problem, plan: Plan) -> list[float]:
    """The numbers that the loop reads, each of the type that it is compiled for."""
    sum_of_largest_x = max(float(np.cumsum(problem.examples.largest_x)[-1]), 1.0)
    numbers = problem.hyperparameters._asdict() | {
        "first_alpha": problem.hyperparameters.alpha,
        "delta_limit": delta_limit(problem, sum_of_largest_x),
        "sum_of_largest_x": sum_of_largest_x,
        "w_denominator": problem.weight_denominator,
        "x_denominator": problem.examples.denominator if plan.on_grid else 0,
    }
    types = {"batch": int, "seed": int, "mean": bool}
    return [types.get(name, float)(numbers[name]) for name in loop.NUMBERS]


class Trainer:
    """Takes a state some steps further. Another `writer` gives the loop with a student's slip."""

    def __init__(self, problem: Problem, writer: type[StepSource] = StepSource) -> None:
        self.problem, self.plan = problem, Plan.of(problem)
        self.recipe = self.plan, writer
        self.train = COMPILED.get(self.recipe)
        arrays = loop_arrays(problem)
        self.carried = {name: arrays[name] for name in CARRIED}
        self.arrays = [arrays[name] for name in loop.ARRAYS]
        self.views = [array.data for array in self.arrays]  # Python reads these faster than arrays
        self.numbers = loop_numbers(problem, self.plan)

    @property
    def is_compiled(self) -> bool:
        return self.train is not None

    @cached_property
    def interpreted(self) -> loop.Train:
        return loop.interpreted(self.plan, self.recipe[1])  # type: ignore[arg-type]

    def compile(self) -> None:
        """This takes seconds, the first time. Other threads may use the trainer meanwhile."""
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
        return self.interpreted(*self.views, *self.numbers, steps, record, tape.data)
