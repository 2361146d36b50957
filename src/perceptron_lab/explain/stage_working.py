"""One stage of a step: its formula, the numbers that go into it, and a sentence about it."""

from collections.abc import Iterable, Iterator

from perceptron_lab.explain.equations import Room
from perceptron_lab.explain.rule import SIGMOID_IN_FULL, h_text, in_symbols
from perceptron_lab.explain.stages import Stage
from perceptron_lab.explain.symbols import Line, layer_letter, sub, unit_name
from perceptron_lab.explain.templates import with_numbers
from perceptron_lab.explain.updates import batch_lines, unit_lines, unit_values
from perceptron_lab.explain.working import (
    LONGEST_SUM,
    MOST_CLASSES,
    activation_of,
    backward_terms,
    delta_with_numbers,
    first_input,
    forward_terms,
    gradient_lines,
    is_hidden,
    name_of,
    surface_values,
)
from perceptron_lab.formulas.notation import symbol, written
from perceptron_lab.formulas.tree import Name, apply, names_in
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import Z, is_joint, slope_of
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

MOST_LISTED = 60  # numbers in a vector that a student is to work from
FEW_TERMS = 4  # a sum of no more than this is written term by term

SURFACE_SENTENCES = {
    "loss": "The loss is the height of the surface at these weights.",
    "delta": "The gradient points uphill: it has the loss's slope along each weight.",
    "update": "The push is minus the gradient, and the rule turns it into a move.",
}


def phase(step: Step, stage: Stage) -> str:
    """Name the part of the step that the stage is in, such as forward or backward."""
    if stage.kind in ("z", "h"):
        return "forward"
    if stage.kind == "delta":
        return "gradient" if step.setup.learner.is_surface else "backward"
    return stage.kind


def of_unit(step: Step, letter: str, unit: Unit) -> str:
    """Return z for a single unit, and z(a₁) for one among several."""
    return letter if step.setup.layout.is_single else f"{letter}({name_of(step, unit)})"


def input_letter(step: Step, unit: Unit) -> str:
    return layer_letter(unit.layer - 1)


def z_in_symbols(step: Step, unit: Unit) -> str:
    places = range(first_input(step), len(step.inputs(unit)))
    if step.setup.learner.kernel:
        return "w₀·x₀ + Σ w_i·K(row i, x)"
    if len(places) > FEW_TERMS:
        return f"Σ w_j·{input_letter(step, unit)}_j"
    sizes = step.setup.layout.sizes
    inputs = {j: unit_name(sizes, unit.layer - 1, j) if j else "x₀" for j in places}
    return " + ".join(f"{sub('w', j)}·{name}" for j, name in inputs.items())


def h_in_symbols(step: Step, unit: Unit) -> str:
    g = activation_of(step, unit)
    if g == apply("sigmoid", Z):
        return SIGMOID_IN_FULL
    return written(g) if is_hidden(step, unit) else h_text(step.setup).removeprefix("h = ")


def loss_in_symbols(step: Step) -> str:
    loss = step.setup.learner.loss
    if loss is None:
        return "1 if h is wrong, else 0"
    return f"Σ {written(loss)}" if len(step.targets) > 1 else written(loss)


def delta_in_symbols(step: Step, unit: Unit) -> str:
    setup = step.setup
    if not is_hidden(step, unit):
        return in_symbols(setup, setup.learner.delta)
    if setup.settings.activation == "relu":
        return "(1 if z > 0 else 0)·Σ w·δ"
    product = apply("*", slope_of(activation_of(step, unit)), Name("sum"))
    return written(product, {"h": name_of(step, unit), "sum": "Σ w·δ"})


def formula_text(step: Step, stage: Stage) -> str:
    """Write the stage in symbols. An update has none here, since the rule is always on show."""
    learner, unit = step.setup.learner, stage.unit
    match stage.kind:
        case "z":
            return f"{of_unit(step, 'z', unit)} = {z_in_symbols(step, unit)}"
        case "h":
            return f"{name_of(step, unit)} = {h_in_symbols(step, unit)}"
        case "loss":
            return f"Loss = {loss_in_symbols(step)}"
        case "delta" if learner.is_surface:
            return f"gradient = ({', '.join(map(written, learner.gradient))})"
        case "delta":
            return f"{of_unit(step, 'δ', unit)} = {delta_in_symbols(step, unit)}"
    return ""


def h_with_numbers(step: Step, unit: Unit, digits: int) -> str:
    g = activation_of(step, unit)
    if not is_joint(g):
        return with_numbers(g, unit_values(step, unit), digits)
    every_z = vector(step.zs[-len(step.targets) :], digits, MOST_CLASSES)
    return f"part {unit.number} of {written(g, {'z': every_z.strip('()')})}"


def loss_with_numbers(step: Step, digits: int) -> str:
    learner, outputs = step.setup.learner, step.setup.layout.units[-len(step.targets) :]
    if learner.loss is None or len(outputs) > FEW_TERMS:
        return ""
    if learner.is_surface:
        return with_numbers(learner.loss, surface_values(step), digits)
    return " + ".join(with_numbers(learner.loss, unit_values(step, u), digits) for u in outputs)


def calculation(step: Step, stage: Stage, digits: int) -> tuple[str, float]:
    """Return the stage's formula in numbers, and its result. A very long formula is left empty."""
    unit = stage.unit
    match stage.kind:
        case "z":
            is_short = len(step.inputs(unit)) <= LONGEST_SUM
            return forward_terms(step, unit).text(digits) if is_short else "", step.zs[unit.index]
        case "h":
            return h_with_numbers(step, unit, digits), step.hs[unit.index]
        case "loss":
            return loss_with_numbers(step, digits), step.loss
    is_long = is_hidden(step, unit) and len(backward_terms(step, unit).weights) > FEW_TERMS
    return delta_with_numbers(step, unit, digits, summed=is_long), step.deltas[unit.index]


def stage_lines(step: Step, stage: Stage, room: Room) -> Iterator[Line]:
    """Yield the stage in symbols, then in numbers, and then its result."""
    is_surface = step.setup.learner.is_surface
    if stage.kind == "update":
        if not is_surface:
            yield from unit_lines(step, stage.unit, room)
        yield from batch_lines(step, [stage.unit], room)
        return
    yield [(formula_text(step, stage), "text")]
    if stage.kind == "delta" and is_surface:
        yield from gradient_lines(step, room)
        return
    formula, value = calculation(step, stage, room.digits)
    result = number(value, room.digits)
    if formula not in ("", result):
        yield [(f"  = {formula}", "text")]
    yield [("  = ", "text"), (result, "changed")]


# Numbers or vectors, by the symbols that a student sees.
Givens = dict[str, Iterable[float] | float]


def by_symbol(values: dict[str, float], names: set[str]) -> Givens:
    """Return those of the names that have a value, in alphabetical order."""
    return {symbol(name): values[name] for name in sorted(names & values.keys())}


def update_givens(step: Step, unit: Unit) -> list[Givens]:
    learner, values = step.setup.learner, unit_values(step, unit)
    first = 0 if learner.is_surface else first_input(step)
    shown = slice(unit.weights.start + first, unit.weights.stop)
    found: list[Givens] = [{"w": step.before.w[shown]}]
    found.append(dict(zip(learner.memories, step.before.memories[:, shown], strict=True)))
    if learner.is_surface:
        found.append({"gradient": -step.after.total})
    else:
        inputs = step.update_inputs(unit)[first:]
        found.append({input_letter(step, unit): inputs, "δ": values["delta"]})
    if step.setup.problem.batched and step.term[0] > 1:
        found.append({"Σ so far": step.before.total[shown]})
    return [*found, by_symbol(values, learner.update_names - {"delta"})]


def signal_givens(step: Step, stage: Stage) -> Givens:
    """Return the givens of any stage but an update."""
    learner, unit, outputs = step.setup.learner, stage.unit, len(step.targets)
    if learner.is_surface:
        return {"w": step.before.w}
    values = unit_values(step, unit) | {"xx": float(step.x @ step.x)}
    match stage.kind:
        case "z":
            weights, inputs = forward_terms(step, unit)
            return {"w": weights, input_letter(step, unit): inputs}
        case "h":
            needs_every_z = is_joint(activation_of(step, unit))
            return {"z": step.zs[-outputs:] if needs_every_z else values["z"]}
        case "delta" if is_hidden(step, unit):
            weights, deltas = backward_terms(step, unit)
            own: Givens = {"z": values["z"], name_of(step, unit): values["h"]}
            return own | {"w onward": weights, "δ above": deltas}
        case "delta":
            return by_symbol(values, names_in(learner.delta))
    if outputs > 1:
        return {"f": step.targets, "h": step.hs[-outputs:]}
    return by_symbol(values, names_in(learner.loss) if learner.loss else {"f", "h"})


def givens(step: Step, stage: Stage, digits: int) -> list[str]:
    """List all that a student needs to work the stage out, and nothing that it finds."""

    def text(value: Iterable[float] | float) -> str:
        if isinstance(value, int | float):
            return number(value, digits)
        return vector(value, digits, MOST_LISTED)

    if stage.kind == "update":
        groups = update_givens(step, stage.unit)
    else:
        groups = [signal_givens(step, stage)]
    return [f"{name} = {text(value)}" for group in groups for name, value in group.items()]


def describe_stage(step: Step, stage: Stage) -> str:
    """Say what happens in the stage, without giving any value away."""
    setup, learner, name = step.setup, step.setup.learner, name_of(step, stage.unit)
    if learner.is_surface:
        return SURFACE_SENTENCES[stage.kind]
    who = "The unit" if setup.layout.is_single else f"Unit {name}"
    match stage.kind:
        case "z":
            return f"{who} multiplies each input by its weight, and adds them up to make z."
        case "h" if is_hidden(step, stage.unit):
            return f"{who} turns its z into an output, which the next layer takes as an input."
        case "h" if learner.is_linear:
            return f"{who} is linear, so its output is z itself."
        case "h":
            source = "every unit's z" if is_joint(learner.h) else "its z"
            return f"{who} turns {source} into its answer, {name}."
        case "loss":
            return "The loss says how far the answer h is from the target f. Next, we go back."
        case "delta" if is_hidden(step, stage.unit):
            return f"{who} gets its δ: its slope, times the δs that come back along its wires."
        case "delta":
            return f"{who} compares h with f. Its δ says which way z should move, and how far."
    if setup.problem.batched:
        then = "the weights move" if step.closes_batch else "the weights wait for the rest"
        return f"{who} adds input·δ to each of its sums, and {then}."
    if learner.is_plain:
        return f"{who} learns: each of its weights gains α times its own input times δ."
    return f"{who} learns: the rule turns each weight's push, input·δ, into a change."
