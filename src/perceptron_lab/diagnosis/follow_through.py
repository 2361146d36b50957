"""One step, a stage at a time, going on from whatever numbers a student has written.

A step's quantities are named "z", "h", "error" (f − h) and "delta", with a number for each unit;
"alpha"; and "sums", "w", "average" and "memory NAME", with a number for each weight.

The training loop cannot take a student's number in the middle of a step. So the stages are put in
order here too, but h, δ and the update still come from the learner's own formulas.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.diagnosis.slips import NEVER_CLEARED, Slip
from perceptron_lab.experiment.setup import Setup
from perceptron_lab.explain.updates import ERROR, GAIN
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import Name, names_in, replaced
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.learner import slope_of
from perceptron_lab.rules.paper import cancelled
from perceptron_lab.rules.state import EACH_STEP, UPDATES, State
from perceptron_lab.run.step import Step
from perceptron_lab.training.step_source import StepSource
from perceptron_lab.training.trainer import Trainer

Quantities = Mapping[str, Floats]

OF_EACH_UNIT = ("z", "h", "error", "delta")
OUTPUT_LAYER = -1


def quantity_of(target: str) -> str:
    """Return the quantity's name for what an update assigns to: w, or a memory."""
    return target if target == "w" else f"memory {target}"


def updated_quantities(setup: Setup, state: State) -> dict[str, Floats]:
    """Return a state's weights and memories."""
    memories = zip(map(quantity_of, setup.learner.memories), state.memories, strict=True)
    return {"w": state.w, **dict(memories)}


def quantities(step: Step) -> dict[str, Floats]:
    """Return the right value of every quantity, as the training loop found it."""
    setup, outputs = step.setup, len(step.targets)
    error = np.zeros(len(step.hs))
    error[-outputs:] = step.targets - step.hs[-outputs:]
    sums = step.after.total
    if not setup.problem.batched or setup.settings.fixed_bias:  # the loop keeps no such sums
        sums = FollowThrough(step, step.before, {}).due["sums"]
    return {
        "z": step.zs,
        "h": step.hs,
        "error": error,
        "delta": step.deltas,
        "alpha": np.array([step.alpha]),
        "sums": sums,
        "average": step.after.average,
        **updated_quantities(setup, step.after),
    }


class FollowThrough:
    """A step in which each stage goes on from the numbers that a student wrote for the last.

    `due` has each quantity as it follows from the ones before it, and `used` has it as written.
    The step is taken from `before`, with the formulas of `setup` if that is given. `written` has
    NaN where nothing is written. A written number within `rounding` of what is due is taken to be
    that number, rounded.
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
        setup = setup or step.setup
        self.step, self.before, self.problem = step, before, setup.problem
        self.written, self.rounding = written, rounding
        self.due = {name: np.zeros(len(setup.layout.units)) for name in OF_EACH_UNIT}
        self.due |= {name: np.zeros(len(before.w)) for name in ("sums", "average")}
        self.due["alpha"] = np.zeros(1)
        for name, values in updated_quantities(setup, before).items():
            self.due[name] = values.copy()
        self.used = {name: values.copy() for name, values in self.due.items()}

        self.go_on_with("alpha", self.problem.alpha_after(before.updates))
        if setup.learner.is_surface:
            self.descend()
        else:
            inputs = self.forward()
            self.backward()
            self.learn(inputs)
        self.go_on_with("average", (before.weight_sum + self.used["w"]) / step.number)

    def go_on_with(self, name: str, due: Floats | float, part: slice = slice(None)) -> Floats:
        """Record what is due for a part of a quantity, and return the numbers to use for it."""
        self.due[name][part] = self.used[name][part] = due
        if name in self.written:
            written = self.written[name][part]
            differs = np.abs(written - due) > self.rounding
            self.used[name][part] = np.where(differs, written, due)
        return self.used[name][part]

    def units_of(self, depth: int) -> slice:
        layer = self.problem.layout.layers[depth]
        return slice(layer.first_unit, layer.first_unit + layer.units)

    def signals_of(self, depth: int) -> dict[str, Floats]:
        return {name: self.used[name][self.units_of(depth)] for name in ("z", "h")}

    def forward(self) -> list[Floats]:
        """Find every z and h, and return each layer's inputs."""
        problem = self.problem
        x, f = problem.X[self.step.row], problem.F[self.step.row]
        inputs, matrices = [x], hypothesis.matrices(problem, self.before.w)
        for depth, W in enumerate(matrices):
            units = self.units_of(depth)
            sums, sizes = W @ inputs[-1], np.abs(W) @ np.abs(inputs[-1])
            exact_z = np.array(list(map(cancelled, sums, sizes, strict=True)))
            z = self.go_on_with("z", exact_z, units)
            if depth < len(matrices) - 1:
                h = self.go_on_with("h", hypothesis.hidden_outputs(problem, z), units)
                inputs.append(np.append(x[0], h))
            else:
                h = hypothesis.outputs(problem, z[:, None], f[:, None])[:, 0]
                self.go_on_with("h", h, units)
        return inputs

    def backward(self) -> None:
        """Find every δ."""
        problem, learner, row = self.problem, self.problem.learner, self.step.row
        f, outputs = problem.F[row], self.units_of(OUTPUT_LAYER)
        values = problem.constants(f) | self.signals_of(OUTPUT_LAYER) | {"f": f}
        if "xx" in names_in(learner.delta):
            values["xx"] = problem.examples.squared_lengths[row]
        values["error"] = self.go_on_with("error", f - values["h"], outputs)
        formula = replaced(learner.delta, {ERROR: Name("error")})
        delta = self.go_on_with("delta", evaluate(formula, values), outputs)
        if not learner.hidden:
            return
        matrices = hypothesis.matrices(problem, self.before.w)
        for depth in reversed(range(len(matrices) - 1)):
            slope = evaluate(slope_of(learner.hidden), self.signals_of(depth))
            from_above = delta @ matrices[depth + 1][:, 1:]
            delta = self.go_on_with("delta", slope * from_above, self.units_of(depth))

    def learn(self, inputs: list[Floats]) -> None:
        """Add x·δ to the sums, and update if that ends the batch."""
        problem, step, units = self.problem, self.step, self.problem.layout.units
        if problem.learner.kernel:
            inputs = [np.append(inputs[0][0], step.update_inputs(units[0])[1:])]
        # Each name gets a number for each weight.
        widths = [len(inputs[unit.layer - 1]) for unit in units]
        example = {name: np.repeat(self.used[name], widths) for name in ("z", "h", "delta")}
        example["x"] = np.concatenate([inputs[unit.layer - 1] for unit in units])
        if not problem.layout.is_network:
            example["f"] = np.repeat(problem.F[step.row], widths)

        term, terms = step.term
        sums = example["x"] * example["delta"] + (self.before.total if term > 1 else 0)
        if problem.hyperparameters.fixed_bias:
            sums[problem.layout.biases] = 0
        sums = self.go_on_with("sums", sums)
        if term == terms:
            self.update(sums / terms if problem.hyperparameters.mean else sums, example)
        else:
            for name, unchanged in updated_quantities(step.setup, self.before).items():
                self.go_on_with(name, unchanged)

    def descend(self) -> None:
        """Take a step on a surface, where the sums are minus the gradient."""
        problem, w = self.problem, self.before.w
        slopes = [hypothesis.surface_values(problem, s, w) for s in problem.learner.gradient]
        self.update(self.go_on_with("sums", -np.array(slopes)), {})

    def update(self, gain: Floats, example: Quantities) -> None:
        """Apply the learner's update to every weight at once."""
        problem, learner, before = self.problem, self.problem.learner, self.before
        is_bias = np.isin(np.arange(len(gain)), problem.layout.biases)
        is_fixed = is_bias & problem.hyperparameters.fixed_bias
        values = problem.constants(example.get("f", 0.0)) | dict(example)
        values |= dict(zip(learner.memories, before.memories, strict=True))
        values |= {"w": before.w, "bias": is_bias, "t": before.applied + 1}
        values |= {"alpha": self.used["alpha"], GAIN.name: gain}
        penalised = evaluate(learner.push(GAIN, is_bias=False), values)
        values["push"] = np.where(is_bias, gain, penalised)
        last_assignment = {name: k for k, (name, _) in enumerate(learner.update)}
        for k, (name, formula) in enumerate(learner.update):
            values[name] = np.where(is_fixed, values[name], evaluate(formula, values))
            if k == last_assignment[name]:
                values[name] = self.go_on_with(quantity_of(name), values[name])

    @property
    def after(self) -> State:
        """The state that the student goes on from."""
        counters, w = self.step.after.counters.copy(), self.used["w"]
        counters[UPDATES] = self.before.updates + int((w != self.before.w).any())
        memories = [self.used[quantity_of(name)] for name in self.problem.learner.memories]
        return replace(
            self.step.after,
            w=w,
            total=self.used["sums"],
            weight_sum=self.before.weight_sum + w,
            memories=np.reshape(memories, self.before.memories.shape),
            counters=counters,
        )


def with_slip(slip: Slip, step: Step, before: State, written: Quantities) -> Quantities:
    """Return what would be due for someone who makes this slip. Some quantities may be missing."""
    if slip.name == NEVER_CLEARED:  # on paper, the last batch's sums are simply carried on
        sums = FollowThrough(step, before, written).due["sums"]
        return {"sums": sums + before.total if step.term[0] == 1 else sums}
    if slip.writer is StepSource:
        return FollowThrough(step, before, written, slip.setup).due
    after, tape = Trainer(slip.setup.problem, slip.writer).advance(before, 1, EACH_STEP, 1)
    if not len(tape):  # it diverged
        return {}
    return {"delta": tape.delta[0], "sums": after.total, **updated_quantities(slip.setup, after)}


def outcomes(
    slips: list[Slip], outcome: Callable[[Slip], Quantities], name: str, places: list[int]
) -> list[tuple[Floats, Slip]]:
    """Return what each slip makes of some places in one quantity, if it bears on that quantity."""
    found = []
    for slip in slips:
        result = outcome(slip) if slip.bears_on(name) else {}
        if name in result:
            found.append((result[name][places], slip))
    return found
