"""One step, in full: all that the log needs to show its working."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.state import EACH_STEP, State
from perceptron_lab.run.segment import Segment


@dataclass(frozen=True, eq=False)
class Step:
    """One example presented, with the states before and after."""

    setup: Setup
    before: State
    after: State
    row: int  # from 0
    alpha: float
    # Every unit's z, h and δ, in the order of `layout.units`: the output units come last.
    zs: Floats
    hs: Floats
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
        return float(self.hs[-1])

    @property
    def delta(self) -> float:
        return float(self.deltas[-1])

    @property
    def loss(self) -> float:
        """The loss on this example, before the update. For a perceptron, 1 if it was wrong."""
        problem = self.setup.problem
        if problem.learner.is_surface:
            return hypothesis.error(problem, self.before.w)
        z = self.zs[-len(self.targets) :, None]
        return float(hypothesis.losses(problem, z, self.targets[:, None])[0])

    @property
    def was_wrong(self) -> bool:
        """Whether the learner put this example in the wrong class."""
        z = self.zs[-len(self.targets) :, None]
        return bool(hypothesis.mistakes(self.setup.problem, z, self.targets[:, None])[0])

    def outputs(self, layer: int) -> Floats:
        """The h of each unit in a layer. Layer 0 is the features."""
        if not layer:
            return self.x[1:]
        units, _, _, first = self.setup.layout.layers[layer - 1]
        return self.hs[first : first + units]

    def inputs(self, unit: Unit) -> Floats:
        """What its weights are multiplied by, to make z."""
        return self.x if unit.layer == 1 else np.append(self.x[0], self.outputs(unit.layer - 1))

    def update_inputs(self, unit: Unit) -> Floats:
        """The x of its update. With a kernel, that reaches only the bias and this row's count."""
        if self.setup.learner.kernel:
            return np.append(self.x[0], np.arange(len(self.x) - 1) == self.row)
        return self.inputs(unit)

    def target_of(self, unit: Unit) -> float | None:
        """An output unit's f, or None for a hidden unit."""
        is_output = unit.layer == len(self.setup.layout.layers)
        return float(self.targets[unit.number - 1]) if is_output else None

    @property
    def last_unit(self) -> tuple[slice, Floats]:
        """Where the last output unit's weights lie, and its inputs."""
        unit = self.setup.layout.units[-1]
        return unit.weights, self.inputs(unit)

    @property
    def is_tie(self) -> bool:
        learner = self.setup.learner
        return learner.has_discrete_h and learner.layout.is_single and self.z == 0

    @property
    def updated(self) -> bool:
        return self.after.updates > self.before.updates

    @property
    def term(self) -> tuple[int, int]:
        """Which of its batch's terms this is, from 1, and how many there are."""
        problem, place = self.setup.problem, self.before.place
        batch = problem.hyperparameters.batch
        first = place - place % batch
        return place - first + 1, min(batch, problem.m - first)

    @property
    def closes_batch(self) -> bool:
        return self.term[0] == self.term[1]


def steps_after(segment: Segment, before: State) -> Iterator[Step]:
    """Each later step in turn, until one cannot be taken. Their states have no pocket."""
    while segment.problem.m:
        after, tape = segment.trainer.advance(before, 1, EACH_STEP, 1)
        if not len(tape):
            return
        signals = tape.z[0], tape.h[0], tape.delta[0]
        yield Step(segment.setup, before, after, int(tape.rows[0]), float(tape.alphas[0]), *signals)
        before = after


def take_step(segment: Segment, number: int) -> Step | None:
    """The step of this number, replayed; or None if it cannot be taken."""
    before, after = segment.at(number - 1), segment.at(number)
    if after.step != number:
        return None
    return replace(next(steps_after(segment, before)), after=after)
