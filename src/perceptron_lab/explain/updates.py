"""The update's own lines, with their numbers put in: a batch's sums, memories and weights."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from perceptron_lab.explain.equations import Change, Room, changes, fitted
from perceptron_lab.explain.symbols import Line, weight_name
from perceptron_lab.formulas.arrays import evaluate
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import Assignment, Formula, Name, Operation, apply, replaced
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import Learner
from perceptron_lab.run.step import Step

X_DELTA = apply("*", Name("x"), Name("delta"))


@lru_cache(maxsize=64)
def update_of(learner: Learner, gain: Formula, is_bias: bool) -> list[Assignment]:
    return learner.update_of(learner.push(gain, is_bias), is_bias)


def unit_values(step: Step, unit: Unit) -> dict[str, float]:
    """What a formula's names stood for, at this unit."""
    f, k = step.target_of(unit) or 0.0, unit.index
    signals = {"f": f, "z": step.zs[k], "h": step.hs[k], "delta": step.deltas[k]}
    return (
        step.setup.problem.constants(f) | signals | {"alpha": step.alpha, "t": step.after.applied}
    )


@lru_cache(maxsize=256)
def last_term(total: Operation) -> Formula:
    """Of a sum or a difference: its sign and its right side, after a blank."""
    return apply(total.operator, Name(" "), total.operands[1])


def worked(
    update: list[Assignment],
    values: dict[str, float],
    results: dict[str, float],
    name: str,
    digits: int,
) -> Iterator[Change]:
    """One weight's assignments. `results` has what the loop left in w and in each memory."""
    for k, (target, formula) in enumerate(update):
        is_final = target in results and all(later != target for later, _ in update[k + 1 :])
        new = results[target] if is_final else float(evaluate(formula, values))
        left, right = formula, ""
        if isinstance(formula, Operation) and formula.operator in ("+", "-"):
            left = formula.operands[0]
            right = written(last_term(formula), values, digits)[2:]
        old = values.get(target, 0.0)
        yield Change(name.replace("w", target), written(left, values, digits), right, old, new)
        values = values | {target: new}


def weight_changes(step: Step, unit: Unit, gain: Formula, digits: int) -> Iterator[Change]:
    setup, learner = step.setup, step.setup.learner
    values, x = unit_values(step, unit), step.update_inputs(unit)
    for k, j in shown_weights(step, unit, touched_only=not setup.problem.batched):
        name, is_bias = weight_name(setup.problem, j), k == 0 and learner.layout.has_bias
        if is_bias and setup.settings.fixed_bias:
            yield Change(name, "", "", step.before.w[j], step.before.w[j])
            continue
        before, after = (
            {"w": state.w[j], **dict(zip(learner.memories, state.memories[:, j], strict=True))}
            for state in (step.before, step.after)
        )
        own = (
            values | before | {"x": x[k], "the sum": step.after.total[j], "the terms": step.term[1]}
        )
        yield from worked(update_of(learner, gain, is_bias), own, after, name, digits)


def shown_weights(step: Step, unit: Unit, touched_only: bool) -> Iterable[tuple[int, int]]:
    """Each one's place in its unit, and among all the weights."""
    places = range(0 if step.setup.settings.x0 else 1, unit.weights.stop - unit.weights.start)
    if touched_only and step.setup.learner.kernel and step.setup.learner.rests_when_right:
        return [(k, unit.weights.start + k) for k in places if k in (0, step.row + 1)]
    return ((k, unit.weights.start + k) for k in places)


def sum_changes(step: Step, unit: Unit, gain: Formula, digits: int) -> Iterator[Change]:
    values, x = unit_values(step, unit), step.update_inputs(unit)
    update = [Assignment("w", apply("+", Name("w"), gain))]
    for k, j in shown_weights(step, unit, touched_only=True):
        name = weight_name(step.setup.problem, j)
        if k == 0 and step.setup.settings.fixed_bias:
            yield Change(name, "", "", step.before.w[j], step.before.w[j])
            continue
        own = values | {"x": x[k], "w": step.before.total[j] if step.term[0] > 1 else 0.0}
        (change,) = worked(update, own, {"w": step.after.total[j]}, name, digits)
        yield change._replace(name=name.replace("w", "Σ"))


def term_lines(step: Step, unit: Unit, digits: int, with_delta: bool = False) -> Iterator[Line]:
    """One unit's update or, in a batch, its sums. `with_delta` writes δ out."""
    gain = replaced(X_DELTA, {Name("delta"): step.setup.learner.delta}) if with_delta else X_DELTA
    rows = sum_changes if step.setup.problem.batched else weight_changes
    return changes(rows(step, unit, gain, digits), digits)


def unit_lines(step: Step, unit: Unit, room: Room) -> Iterator[Line]:
    return fitted(room, lambda digits: term_lines(step, unit, digits))


def batch_lines(step: Step, units: list[Unit], room: Room) -> Iterator[Line]:
    """The update that ends a batch, or a step on a surface."""
    setup = step.setup
    if not (setup.problem.batched or setup.learner.is_surface) or not step.closes_batch:
        return iter(())
    total: Formula = Name("the sum")
    gain = apply("/", total, Name("the terms")) if setup.settings.mean else total

    def rows(digits: int) -> Iterator[Change]:
        for unit in units:
            yield from (row for row in weight_changes(step, unit, gain, digits) if row.left)

    return fitted(room, lambda digits: changes(rows(digits), digits))
