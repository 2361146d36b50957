"""Runs the loop on a problem: interpreted at first, and compiled once that has been asked for."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import Any, get_type_hints

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import loop
from perceptron_lab.rules.problem import Problem, State

COMPILED: dict[loop.Kind, Callable[..., tuple[int, int]]] = {}


class Rows:
    """A matrix whose cells the interpreter reads as plain floats, far faster than numpy's."""

    def __init__(self, matrix: Floats) -> None:
        self.cells, (self.rows, self.width) = matrix.reshape(-1).data, matrix.shape

    def __getitem__(self, i: int) -> memoryview:
        return self.cells[i * self.width : (i + 1) * self.width]

    def __len__(self) -> int:
        return int(self.rows)


def plain(value: Any) -> Any:
    """The same memory, as the interpreter likes it."""
    if isinstance(value, np.ndarray):
        return value.data if value.ndim == 1 else Rows(value)
    if isinstance(value, tuple):
        return type(value)(*map(plain, value))
    return value


def fixed(array: Floats) -> Floats:
    """A view that is always of one type, as compiled code needs: dense, and read-only."""
    view = np.ascontiguousarray(array, float).view()
    view.flags.writeable = False
    return view


def typed(task: loop.Task) -> loop.Task:
    """The same, even if it was given a 1 for 1.0, or one of numpy's numbers."""
    kinds = list(get_type_hints(loop.Task).values())[1:]
    rest: list[Any] = [kind(value) for kind, value in zip(kinds, task[1:], strict=True)]
    return loop.Task(fixed(task.reach), *rest)


class Learner:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        sizes, single = problem.sizes, problem.layers is None
        signals = 1 if single else sum(sizes) + len(sizes)
        weights = sum((below + 1) * units for below, units in pairwise(sizes))
        hidden = None if problem.layers is None else int(problem.layers.hidden)
        self.kind = loop.Kind(
            problem.unit, problem.batched, problem.task.fixed_bias, hidden, (*sizes,)
        )
        self.w, self.total = np.zeros(weights), np.zeros(weights)
        self.memory = loop.Memory(
            clock=np.zeros(loop.VERDICT + 1, np.int64),
            mark=np.zeros(weights),
            order=np.arange(problem.m, dtype=np.int64),
            ordered=np.full(1, -1, np.int64),
            a=np.zeros(signals),
            z=np.zeros(signals),
            d=np.zeros(signals),
            block=np.zeros(loop.BLOCK),
            last_total=np.zeros(weights),
        )
        self.line = loop.OUTPUTS + 2 * sizes[-1] + weights  # the length of a line of tape
        given = typed(problem.task), fixed(problem.X), fixed(problem.F)
        self.arrays = (*given, self.w, self.total, self.memory)
        self.views = [plain(value) for value in (problem.layers, *self.arrays)]

    @property
    def is_compiled(self) -> bool:
        return self.kind in COMPILED

    def compile(self) -> None:
        """Slow, the first time. Other threads may go on using the learner meanwhile."""
        from perceptron_lab.rules.compiled import compile_train

        arguments = (*self.arrays, 0, 0, np.empty((0, self.line)))
        COMPILED[self.kind] = compile_train(self.kind, arguments)

    def advance(
        self, state: State, steps: int, record: int = loop.NOTHING, lines: int = 0
    ) -> tuple[State, Floats]:
        """Take `steps` steps, or fewer on a verdict or after `lines` lines of tape."""
        problem, memory, tape = self.problem, self.memory, np.empty((lines, self.line))
        self.w[:], self.total[:] = state.w, state.total
        memory.clock[:], memory.mark[:] = state.clock, state.mark
        if self.is_compiled:
            done, lines = COMPILED[self.kind](*self.arrays, steps, record, tape)
        else:
            layers, *views = self.views
            arguments: Any = (*views, steps, record, Rows(tape))
            done, lines = loop.train(problem.unit, layers, problem.batched, *arguments)
        after = replace(
            state,
            step=state.step + done,
            w=self.w.copy(),
            total=self.total.copy(),
            clock=memory.clock.copy(),
            mark=memory.mark.copy(),
        )
        return after, tape[:lines]
