"""One step, in full: all that the log needs to show its working."""

from dataclasses import dataclass

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.rules import loop, rule
from perceptron_lab.rules.problem import State
from perceptron_lab.run.setup import Setup
from perceptron_lab.run.stretch import Stretch


@dataclass(frozen=True, eq=False)
class Step:
    setup: Setup
    before: State
    after: State
    row: int  # from 0
    alpha: float
    # Every unit's output, z and δ, laid out as in rules/network.py: the output units come last.
    a: Floats
    zs: Floats
    deltas: Floats

    @property
    def number(self) -> int:
        return self.after.step

    @property
    def x(self) -> Floats:
        x: Floats = self.setup.problem.X[self.row]
        return x

    @property
    def targets(self) -> Floats:
        f: Floats = self.setup.problem.F[self.row]
        return f

    # With several outputs, these are the last one's.
    @property
    def f(self) -> float:
        return float(self.targets[-1])

    @property
    def z(self) -> float:
        return float(self.zs[-1])

    @property
    def h(self) -> float:
        return float(self.a[-1])

    @property
    def delta(self) -> float:
        return float(self.deltas[-1])

    def outputs(self, layer: int) -> Floats:
        """Of each unit in a layer. Layer 0 is the features."""
        problem = self.setup.problem
        if problem.layers is None:
            return self.a[-1:] if layer else self.x[1:]
        return self.a[self.first_signal(layer) + 1 : self.first_signal(layer + 1)]

    def first_signal(self, layer: int) -> int:
        """Where a network's layer begins in a, zs and deltas: at its bias input."""
        return sum(self.setup.problem.sizes[:layer]) + layer

    @property
    def last_unit(self) -> tuple[slice, Floats]:
        """Where the last output unit's weights lie, and its inputs."""
        inputs = np.append(self.x[0], self.outputs(len(self.setup.problem.sizes) - 2))
        return slice(len(self.before.w) - len(inputs), None), inputs

    @property
    def is_tie(self) -> bool:
        return self.setup.unit == rule.THRESHOLD and self.z == 0

    @property
    def updated(self) -> bool:
        return self.after.updates > self.before.updates

    @property
    def term(self) -> tuple[int, int]:
        """Which of its batch's terms this is, from 1, and how many there are."""
        problem, place = self.setup.problem, self.before.place
        first = place - place % problem.task.batch
        return place - first + 1, min(problem.task.batch, problem.m - first)

    @property
    def closes_batch(self) -> bool:
        return self.term[0] == self.term[1]


def take_step(stretch: Stretch, number: int) -> Step | None:
    """None if that step cannot be taken."""
    before, after = stretch.at(number - 1), stretch.at(number)
    if after.step != number:
        return None
    _, tape = stretch.learner.advance(before, 1, loop.EACH_STEP, 1)
    memory, line = stretch.learner.memory, tape[0]
    signals = memory.a.copy(), memory.z.copy(), memory.d.copy()
    return Step(
        stretch.setup, before, after, int(line[loop.ROW]), float(line[loop.ALPHA]), *signals
    )
