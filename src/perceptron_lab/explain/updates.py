"""The update's lines, with their numbers put in: a batch's sums, the memories and the weights."""

import operator
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.equations import LINES_ALIGNED, Change, Room, fitted_table
from perceptron_lab.explain.symbols import Line, weight_names
from perceptron_lab.explain.templates import Template, Vector, numerals, template_of
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.tree import Assignment, Formula, Name, Operation, apply
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import BATCH_MEAN, BATCH_SUM, BATCH_TERMS, X_DELTA, F, H, Learner
from perceptron_lab.run.step import Step
from perceptron_lab.text import number

# The gain is what the examples give to a weight's push, before any penalty.
GAIN = Name("the gain")  # no name that a user types has a space in it
ERROR = apply("-", F, H)
X_ERROR = apply("*", Name("x"), ERROR)

BIAS = slice(0, 1)  # among a unit's weights


class AssignmentText(NamedTuple):
    """One assignment of an update, laid out. A sum's last term has a column of its own."""

    target: str
    formula: Formula
    left: Template
    right: Template
    is_recorded: bool  # the step has its result; any other must be worked out from the formula


def laid_out(assignment: Assignment, is_recorded: bool) -> AssignmentText:
    target, formula = assignment
    if not (isinstance(formula, Operation) and formula.operator in ("+", "-")):
        return AssignmentText(target, formula, template_of(formula), Template("", []), is_recorded)
    # The last term is written after a stand-in, so that it gets its sign and any brackets.
    first, last = formula.operands
    pattern, slots = template_of(apply(formula.operator, Name("stand-in"), last))
    right = Template(pattern.removeprefix("%s "), slots[1:])
    return AssignmentText(target, formula, template_of(first), right, is_recorded)


class UpdateText(NamedTuple):
    """A learner's update, laid out. A bias has no penalty, so its update may differ."""

    of_bias: list[AssignmentText]
    of_others: list[AssignmentText]
    bias_differs: bool


@lru_cache(maxsize=64)
def update_text(learner: Learner, gain: Formula) -> UpdateText:
    def assignments(is_bias: bool) -> list[AssignmentText]:
        update = learner.update_of(learner.push(gain, is_bias), is_bias)
        last = {name: k for k, (name, _) in enumerate(update)}
        recorded = [last[name] for name in ("w", *learner.memories)]
        return [laid_out(assignment, k in recorded) for k, assignment in enumerate(update)]

    of_bias, of_others = assignments(is_bias=learner.layout.has_bias), assignments(is_bias=False)
    return UpdateText(of_bias, of_others, of_bias != of_others)


@lru_cache(maxsize=64)
def addition_text(gain: Formula) -> AssignmentText:
    """Lay out the addition of one example's gain to a batch's sum."""
    return laid_out(Assignment(BATCH_SUM.name, apply("+", BATCH_SUM, gain)), is_recorded=True)


def unit_values(step: Step, unit: Unit) -> dict[str, float]:
    """Return the number that each name in a formula stood for, at this unit."""
    f, k = step.target_of(unit) or 0.0, unit.index
    return step.setup.problem.constants(f) | {
        "f": f,
        "z": step.zs.item(k),
        "h": step.hs.item(k),
        "delta": step.deltas.item(k),
        "alpha": step.alpha,
        "t": step.after.applied,
    }


def shown_groups(step: Step, unit: Unit, for_one_example: bool, bias_differs: bool) -> list[slice]:
    """Divide the unit's weights that get a line into groups, each of which is written at once.

    A group is short, since the log shows only the first few lines of a large unit. A bias whose
    line differs from the others' is a group by itself.
    """
    learner, count = step.setup.learner, unit.weights.stop - unit.weights.start
    bias = [BIAS] if step.setup.settings.x0 else []
    if for_one_example and learner.kernel and learner.rests_when_right:
        return [*bias, slice(step.row + 1, step.row + 2)]  # no other row's count can change
    if bias and not bias_differs:
        return [slice(k, k + LINES_ALIGNED) for k in range(0, count, LINES_ALIGNED)]
    return bias + [slice(k, k + LINES_ALIGNED) for k in range(1, count, LINES_ALIGNED)]


def fixed_bias(step: Step, unit: Unit, digits: int) -> Change:
    name = weight_names(step.setup.layout, unit.index)[0]
    value = number(step.before.w[unit.weights.start], digits)
    return Change(name, value, "", value, is_fixed=True)


def changes_by(
    assignment: AssignmentText,
    names: list[str],
    shared: dict[str, float],
    own: dict[str, Vector],
    new: Vector,
    digits: int,
) -> Iterator[Change]:
    """Return what one assignment did to a group. The names in `own` differ by weight."""
    lefts = assignment.left.for_each_weight(shared, own, digits)
    rights = assignment.right.for_each_weight(shared, own, digits)
    moved = map(operator.ne, new, own.get(assignment.target, repeat(0.0)), strict=False)
    return map(Change, names, lefts, rights, numerals(new, digits), moved, strict=False)


def part_of(vectors: dict[str, Floats], group: slice) -> dict[str, Vector]:
    return {name: tuple(vector[group].tolist()) for name, vector in vectors.items()}


def weight_changes(step: Step, unit: Unit, gain: Formula, digits: int) -> Iterator[Change]:
    """Yield each assignment that the update made to the unit's weights and their memories."""
    learner, is_fixed = step.setup.learner, step.setup.settings.fixed_bias
    update, shared = update_text(learner, gain), unit_values(step, unit)
    before = {"w": step.before.w[unit.weights], "x": step.update_inputs(unit)}
    after = {"w": step.after.w[unit.weights]}
    for k, memory in enumerate(learner.memories):
        before[memory] = step.before.memories[k, unit.weights]
        after[memory] = step.after.memories[k, unit.weights]
    is_of_batch = gain is BATCH_SUM or gain is BATCH_MEAN
    if is_of_batch:
        before[BATCH_SUM.name] = step.after.total[unit.weights]
        shared[BATCH_TERMS.name] = step.term[1]

    for group in shown_groups(step, unit, not is_of_batch, is_fixed or update.bias_differs):
        if group == BIAS and is_fixed:
            yield fixed_bias(step, unit, digits)
            continue
        own, recorded = part_of(before, group), part_of(after, group)
        each_assignment = []
        for assignment in update.of_bias if group == BIAS else update.of_others:
            if assignment.is_recorded:
                new = recorded[assignment.target]
            else:
                result = evaluate(assignment.formula, shared | own)
                new = tuple(np.broadcast_to(result, len(own["w"])).tolist())
            names = weight_names(learner.layout, unit.index, assignment.target)[group]
            each_assignment.append(changes_by(assignment, names, shared, own, new, digits))
            own[assignment.target] = new
        for of_one_weight in zip(*each_assignment, strict=True):
            yield from of_one_weight


def sum_changes(step: Step, unit: Unit, gain: Formula, digits: int) -> Iterator[Change]:
    """Yield what the example added to each of the unit's sums, in a batch."""
    is_fixed, shared = step.setup.settings.fixed_bias, unit_values(step, unit)
    names = weight_names(step.setup.layout, unit.index, "Σ")
    sums = step.after.total[unit.weights]
    so_far = step.before.total[unit.weights] if step.term[0] > 1 else np.zeros(len(sums))
    before = {BATCH_SUM.name: so_far, "x": step.update_inputs(unit)}
    for group in shown_groups(step, unit, for_one_example=True, bias_differs=is_fixed):
        if group == BIAS and is_fixed:
            yield fixed_bias(step, unit, digits)
        else:
            own, new = part_of(before, group), tuple(sums[group].tolist())
            yield from changes_by(addition_text(gain), names[group], shared, own, new, digits)


def example_changes(step: Step, unit: Unit, gain: Formula, digits: int) -> Iterator[Change]:
    """Yield what the example did to the unit's weights or, in a batch, to its sums."""
    changes = sum_changes if step.setup.problem.batched else weight_changes
    return changes(step, unit, gain, digits)


def unit_lines(step: Step, unit: Unit, room: Room) -> Iterator[Line]:
    """Yield `example_changes` as lines, with δ as a number."""
    return fitted_table(room, partial(example_changes, step, unit, X_DELTA)).lines()


def batch_lines(step: Step, units: list[Unit], room: Room) -> Iterator[Line]:
    """Yield the update that ends a batch, or a step on a surface. Other steps have none."""
    setup = step.setup
    if not (setup.problem.batched or setup.learner.is_surface) or not step.closes_batch:
        return iter(())
    gain = BATCH_MEAN if setup.settings.mean else BATCH_SUM

    def changes(digits: int) -> Iterator[Change]:
        for unit in units:
            for change in weight_changes(step, unit, gain, digits):
                if not change.is_fixed:  # the sums have said so already
                    yield change

    return fitted_table(room, changes).lines()
