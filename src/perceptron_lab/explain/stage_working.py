"""One stage of a step: its formula, the numbers that go into it, and a sentence about it."""

from collections.abc import Iterator

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.equations import Room
from perceptron_lab.explain.rule import h_text, in_symbols
from perceptron_lab.explain.stages import Stage
from perceptron_lab.explain.symbols import Line, sub, unit_name
from perceptron_lab.explain.updates import batch_lines, unit_lines, unit_values
from perceptron_lab.explain.working import (
    LONGEST_SUM,
    delta_put_in,
    gradient_lines,
    name_of,
    outgoing,
    sum_text,
)
from perceptron_lab.formulas.notation import symbol, written
from perceptron_lab.formulas.tree import Formula, Name, apply, names_in
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import Z, is_joint, slope_of
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

MOST_LISTED = 60  # numbers in a vector that a student is to work from


def value_name(step: Step, stage: Stage) -> str:
    """What the stage finds, such as z, z(a₁), a₁ or δ(a₁)."""
    name = name_of(step, stage.unit)
    of_unit = "" if step.setup.layout.is_single else f"({name})"
    return {"h": name, "loss": "Loss", "z": f"z{of_unit}", "delta": f"δ{of_unit}"}[stage.kind]


def phase(step: Step, stage: Stage) -> str:
    back = "gradient" if step.setup.learner.is_surface else "backward"
    return {"z": "forward", "h": "forward", "delta": back}.get(stage.kind, stage.kind)


def output_formula(step: Step, unit: Unit) -> Formula:
    learner = step.setup.learner
    return learner.hidden if learner.hidden and step.target_of(unit) is None else learner.h


def first_input(step: Step) -> int:
    """A bias whose input is 0 is left out."""
    return 0 if step.x[0] else 1


def sum_in_symbols(step: Step, unit: Unit) -> str:
    setup, inputs = step.setup, range(first_input(step), len(step.inputs(unit)))
    if setup.learner.kernel:
        return "w₀·x₀ + Σ w_i·K(row i, x)"
    if len(inputs) > 4:
        return f"Σ w_j·{unit_name(setup.layout.sizes, unit.layer - 1, 1)[0]}_j"
    names = (unit_name(setup.layout.sizes, unit.layer - 1, j) if j else "x₀" for j in inputs)
    return " + ".join(f"{sub('w', j)}·{name}" for j, name in zip(inputs, names, strict=True))


def formula_text(step: Step, stage: Stage) -> str:
    """The stage in symbols. An update has none here, since the rule is always on show."""
    setup, learner, (kind, unit) = step.setup, step.setup.learner, stage
    if kind == "update":
        return ""
    name, is_hidden = value_name(step, stage), step.target_of(unit) is None
    if kind == "z":
        return f"{name} = {sum_in_symbols(step, unit)}"
    if kind == "h":
        g = output_formula(step, unit)
        if g == apply("sigmoid", Z):
            return f"{name} = σ(z) = 1/(1 + exp(−z))"
        return f"{name} = {written(g)}" if is_hidden else name + h_text(setup).removeprefix("h")
    if kind == "loss":
        loss = written(learner.loss) if learner.loss else "1 if h is wrong, else 0"
        return f"Loss = Σ {loss}" if len(step.targets) > 1 and learner.loss else f"Loss = {loss}"
    if learner.is_surface:
        return f"gradient = ({', '.join(map(written, learner.gradient))})"
    if not is_hidden:
        return f"{name} = {in_symbols(setup, learner.delta)}"
    if setup.settings.activation == "relu":
        return f"{name} = (1 if z > 0 else 0)·Σ w·δ"
    product = apply("*", slope_of(output_formula(step, unit)), Name("sum"))
    return f"{name} = {written(product, {'h': name_of(step, unit), 'sum': 'Σ w·δ'})}"


def results(step: Step, stage: Stage, room: Room) -> Iterator[Line]:
    """The formula with its numbers put in."""
    learner, (kind, unit) = step.setup.learner, stage
    if kind == "update":
        yield from () if learner.is_surface else unit_lines(step, unit, room)
        yield from batch_lines(step, [unit], room)
    elif kind == "delta" and learner.is_surface:
        yield from gradient_lines(step, room)
    else:
        values = {"z": step.zs, "h": step.hs, "delta": step.deltas}
        result = number(step.loss if kind == "loss" else values[kind][unit.index], room.digits)
        numbers = put_in(step, stage, room.digits)
        if numbers not in ("", result):
            yield [(f"  = {numbers}", "text")]
        yield [("  = ", "text"), (result, "changed")]


def put_in(step: Step, stage: Stage, digits: int) -> str:
    """It is empty where that would be too long to read."""
    learner, (kind, unit) = step.setup.learner, stage
    values = unit_values(step, unit)
    if kind == "delta":
        is_long = step.target_of(unit) is None and len(outgoing(step, unit)[0]) > 4
        return delta_put_in(step, unit, digits, summed=is_long)
    if kind == "z":
        return sum_text(step, unit, digits) if len(step.inputs(unit)) <= LONGEST_SUM else ""
    if kind == "h" and is_joint(learner.h) and step.target_of(unit) is not None:
        zs = vector(step.zs[-len(step.targets) :], digits, 10)
        return f"part {unit.number} of {written(learner.h, {'z': zs[1:-1]})}"
    if kind == "h":
        return written(output_formula(step, unit), values, digits)
    if learner.loss and learner.is_surface:
        weights = {f"w{j}": w for j, w in enumerate(step.before.w, 1)}
        return written(learner.loss, values | weights, digits)
    if not learner.loss or len(step.targets) > 4:
        return ""
    outputs = step.setup.layout.units[-len(step.targets) :]
    return " + ".join(written(learner.loss, unit_values(step, each), digits) for each in outputs)


def givens(step: Step, stage: Stage, digits: int) -> list[str]:
    """All that is needed to work the stage out, and nothing that it finds."""
    setup, learner, (kind, unit) = step.setup, step.setup.learner, stage
    first = 0 if learner.is_surface else first_input(step)
    values, outputs = unit_values(step, unit) | {"xx": float(step.x @ step.x)}, len(step.targets)

    def listed(name: str, numbers: Floats) -> str:
        return f"{name} = {vector(numbers, digits, MOST_LISTED)}"

    def named(*names: str) -> list[str]:
        return [f"{symbol(name)} = {number(values[name], digits)}" for name in names]

    weights = listed("w", step.before.w[unit.weights][first:])
    below = unit_name(setup.layout.sizes, unit.layer - 1, 1)[0]
    if kind == "update":
        found = [weights]
        for name, memory in zip(learner.memories, step.before.memories, strict=True):
            found.append(listed(name, memory[unit.weights][first:]))
        if learner.is_surface:
            found.append(listed("gradient", -step.after.total))
        else:
            found += [listed(below, step.update_inputs(unit)[first:]), *named("delta")]
        if setup.problem.batched and step.term[0] > 1:
            found.append(listed("Σ so far", step.before.total[unit.weights][first:]))
        return found + named(*sorted(learner.update_names & values.keys() - {"delta"}))
    if learner.is_surface:
        return [weights]
    if kind == "z":
        return [weights, listed(below, step.inputs(unit)[first:])]
    if step.target_of(unit) is None and kind == "delta":
        out, above = outgoing(step, unit)
        own = f"{name_of(step, unit)} = {number(values['h'], digits)}"
        return [*named("z"), own, listed("w onward", out), listed("δ above", above)]
    if kind == "h":
        together = is_joint(output_formula(step, unit))
        return [listed("z", step.zs[-outputs:])] if together else named("z")
    if kind == "loss" and outputs > 1:
        return [listed("f", step.targets), listed("h", step.hs[-outputs:])]
    formula = learner.delta if kind == "delta" else learner.loss
    return named(*sorted(names_in(formula) & values.keys() if formula else "fh"))


def stage_lines(step: Step, stage: Stage, room: Room) -> Iterator[Line]:
    if formula := formula_text(step, stage):
        yield [(formula, "text")]
    yield from results(step, stage, room)


def sentence(step: Step, stage: Stage) -> str:
    """What is happening. It gives no value away."""
    setup, learner, (kind, unit) = step.setup, step.setup.learner, stage
    if learner.is_surface:
        return {
            "loss": "The loss is the height of the surface at these weights.",
            "delta": "The gradient points uphill: it has the loss's slope along each weight.",
            "update": "The push is minus the gradient, and the rule turns it into a move.",
        }[kind]
    name, is_hidden = name_of(step, unit), step.target_of(unit) is None
    who = "The unit" if setup.layout.is_single else f"Unit {name}"
    if kind == "z":
        return f"{who} multiplies each input by its weight, and adds them up to make z."
    if kind == "h" and is_hidden:
        return f"{who} turns its z into an output, which the next layer takes as an input."
    if kind == "h" and learner.is_linear:
        return f"{who} is linear, so its output is z itself."
    if kind == "h":
        source = "every unit's z" if is_joint(learner.h) else "its z"
        return f"{who} turns {source} into its answer, {name}."
    if kind == "loss":
        return "The loss says how far the answer h is from the target f. Next, we go back."
    if kind == "delta" and is_hidden:
        return f"{who} gets its δ: its slope, times the δs that come back along its wires."
    if kind == "delta":
        return f"{who} compares h with f. Its δ says which way z should move, and how far."
    if setup.problem.batched:
        then = "the weights move" if step.closes_batch else "the weights wait for the rest"
        return f"{who} adds input·δ to each of its sums, and {then}."
    if learner.is_plain:
        return f"{who} learns: each of its weights gains α times its own input times δ."
    return f"{who} learns: the rule turns each weight's push, input·δ, into a change."
