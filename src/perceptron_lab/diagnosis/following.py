"""One step, a stage at a time, going on from whatever numbers a student has written.

A step's quantities are named "z", "h", "error" (f − h) and "delta", with a number for each unit;
"alpha"; and "sums", "w", "average" and "memory NAME", with a number for each weight.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.diagnosis.slips import NEVER_CLEARED, Slip
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import Name, apply, names_in, replaced
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.learner import F, H, slope_of
from perceptron_lab.rules.paper import settled
from perceptron_lab.rules.state import EACH_STEP, UPDATES, State
from perceptron_lab.rules.step_source import StepSource
from perceptron_lab.rules.trainer import Trainer
from perceptron_lab.run.step import Step

Quantities = Mapping[str, Floats]


def memory_key(name: str) -> str:
    return f"memory {name}"


def state_quantities(setup: Setup, state: State) -> dict[str, Floats]:
    memories = zip(map(memory_key, setup.learner.memories), state.memories, strict=True)
    return {"sums": state.total, "w": state.w, **dict(memories)}


def quantities(step: Step) -> dict[str, Floats]:
    """The right ones."""
    setup = step.setup
    found = {"z": step.zs, "h": step.hs, "delta": step.deltas, "alpha": np.array([step.alpha])}
    found |= state_quantities(setup, step.after) | {"average": step.after.average}
    found["error"] = np.zeros(len(step.hs))
    found["error"][-len(step.targets) :] = step.targets - step.hs[-len(step.targets) :]
    if not setup.problem.batched or setup.settings.fixed_bias:  # the loop keeps no such sums
        found["sums"] = FollowThrough(step, step.before, {}).due["sums"]
    return found


class FollowThrough:
    """`due` has each quantity as it follows from the ones before it. `used` has it as written.

    `written` has NaN where nothing is written. A written number within `rounding` of what is due
    is taken for that number, rounded. The step is taken from `before`, with `setup`'s formulas.
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        step: Step,
        before: State,
        written: Quantities,
        setup: Setup | None = None,
        rounding: float = 0.0,
    ) -> None:
        self.step, self.before, self.written, self.rounding = step, before, written, rounding
        self.problem = problem = (setup or step.setup).problem
        units, weights = len(problem.layout.units), len(before.w)
        self.due = {name: np.zeros(units) for name in ("z", "h", "error", "delta")}
        self.due["average"] = np.zeros(weights)
        self.due |= {"alpha": np.zeros(1), "sums": np.zeros(weights), "w": before.w.copy()}
        for name, memory in zip(problem.learner.memories, before.memories, strict=True):
            self.due[memory_key(name)] = memory.copy()
        self.used = {name: values.copy() for name, values in self.due.items()}
        self.settle("alpha", problem.alpha_after(before.updates))
        if problem.learner.is_surface:
            slopes = problem.learner.gradient
            gains = [-hypothesis.surface_values(problem, slope, before.w) for slope in slopes]
            self.update(self.settle("sums", np.array(gains)), {})
        else:
            inputs = self.forward()
            self.backward()
            self.learn(inputs)
        self.settle("average", (before.weight_sum + self.used["w"]) / step.number)

    def settle(self, name: str, due: Floats | float, part: slice = slice(None)) -> Floats:
        """Record what is due, and give the numbers to go on with."""
        self.due[name][part] = self.used[name][part] = due
        if name in self.written:
            written = self.written[name][part]
            differs = np.abs(written - due) > self.rounding
            self.used[name][part] = np.where(differs, written, due)
        return self.used[name][part]

    def units_of(self, depth: int) -> slice:
        layer = self.problem.layout.layers[depth]
        return slice(layer.first_unit, layer.first_unit + layer.units)

    def forward(self) -> list[Floats]:
        """Find every z and h. Give each layer's inputs."""
        problem = self.problem
        inputs, f = [problem.X[self.step.row]], problem.F[self.step.row]
        matrices = hypothesis.matrices(problem, self.before.w)
        for depth, W in enumerate(matrices):
            sizes = np.abs(W) @ np.abs(inputs[-1])
            sums = np.array(list(map(settled, W @ inputs[-1], sizes)))
            z = self.settle("z", sums, self.units_of(depth))
            if depth < len(matrices) - 1:
                h = self.settle("h", hypothesis.hidden_outputs(problem, z), self.units_of(depth))
                inputs.append(np.append(inputs[0][0], h))
            else:
                h = hypothesis.outputs(problem, z[:, None], f[:, None])[:, 0]
                self.settle("h", h, self.units_of(depth))
        return inputs

    def backward(self) -> None:
        problem, learner, row = self.problem, self.problem.learner, self.step.row

        def signals(depth: int) -> dict[str, Floats]:
            return {name: self.used[name][self.units_of(depth)] for name in ("z", "h")}

        values = problem.constants(problem.F[row]) | signals(-1) | {"f": problem.F[row]}
        if "xx" in names_in(learner.delta):
            values["xx"] = problem.examples.squared_lengths[row]
        values["error"] = self.settle("error", values["f"] - values["h"], self.units_of(-1))
        formula = replaced(learner.delta, {apply("-", F, H): Name("error")})
        delta = self.settle("delta", evaluate(formula, values), self.units_of(-1))
        for depth, W in reversed(list(enumerate(hypothesis.matrices(problem, self.before.w)[1:]))):
            assert learner.hidden
            slope = evaluate(slope_of(learner.hidden), signals(depth))
            delta = self.settle("delta", slope * (delta @ W[:, 1:]), self.units_of(depth))

    def learn(self, inputs: list[Floats]) -> None:
        problem, step, units = self.problem, self.step, self.problem.layout.units
        if problem.learner.kernel:
            inputs = [np.append(inputs[0][0], step.update_inputs(units[0])[1:])]
        widths = [len(inputs[unit.layer - 1]) for unit in units]
        values = {name: np.repeat(self.used[name], widths) for name in ("z", "h", "delta")}
        values["x"] = np.concatenate([inputs[unit.layer - 1] for unit in units])
        if not problem.layout.is_network:
            values["f"] = np.repeat(problem.F[step.row], widths)
        term, terms = step.term
        sums = values["x"] * values["delta"] + (self.before.total if term > 1 else 0)
        if problem.hyperparameters.fixed_bias:
            sums[problem.layout.biases] = 0
        sums = self.settle("sums", sums)
        if term == terms:
            self.update(sums / (terms if problem.hyperparameters.mean else 1), values)
        else:
            for name in state_quantities(step.setup, self.before).keys() - {"sums"}:
                self.settle(name, self.due[name].copy())

    def update(self, gain: Floats, example: Quantities) -> None:
        problem, learner, before = self.problem, self.problem.learner, self.before
        is_bias = np.isin(np.arange(len(gain)), problem.layout.biases)
        values = problem.constants(example.get("f", 0.0)) | dict(example)
        values |= dict(zip(learner.memories, before.memories, strict=True))
        values |= {"w": before.w, "gain": gain, "bias": is_bias, "t": before.applied + 1}
        values["alpha"] = self.used["alpha"]
        values["push"] = np.where(
            is_bias, gain, evaluate(learner.push(Name("gain"), False), values)
        )
        fixed = is_bias & problem.hyperparameters.fixed_bias
        last = {name: k for k, (name, _) in enumerate(learner.update)}
        for k, (name, formula) in enumerate(learner.update):
            values[name] = np.where(fixed, values[name], evaluate(formula, values))
            if k == last[name]:
                values[name] = self.settle(name if name == "w" else memory_key(name), values[name])

    @property
    def after(self) -> State:
        """The state that the student goes on from."""
        counters, w = self.step.after.counters.copy(), self.used["w"]
        counters[UPDATES] = self.before.updates + int((w != self.before.w).any())
        memories = [self.used[memory_key(name)] for name in self.problem.learner.memories]
        return replace(
            self.step.after,
            w=w,
            total=self.used["sums"],
            weight_sum=self.before.weight_sum + w,
            memories=np.reshape(memories, self.before.memories.shape),
            counters=counters,
        )


def with_slip(slip: Slip, step: Step, before: State, written: Quantities) -> Quantities:
    """What would be due, for someone who makes this slip."""
    if slip.name == NEVER_CLEARED:
        due = FollowThrough(step, before, written).due
        return {"sums": due["sums"] + (before.total if step.term[0] == 1 else 0)}
    if slip.writer is StepSource:
        return FollowThrough(step, before, written, slip.setup).due
    after, tape = Trainer(slip.setup.problem, slip.writer).advance(before, 1, EACH_STEP, 1)
    if not len(tape):  # it diverged
        return {}
    return {"delta": tape.delta[0], **state_quantities(slip.setup, after)}


Outcome = Callable[[Slip], Quantities]


def outcomes(
    slips: list[Slip], outcome: Outcome, name: str, places: list[int]
) -> list[tuple[Floats, Slip]]:
    """What each slip makes of some places in one quantity, if it bears on that quantity."""
    bearing = (slip for slip in slips if slip.bears_on(name))
    results = ((outcome(slip).get(name), slip) for slip in bearing)
    return [(result[places], slip) for result, slip in results if result is not None]
