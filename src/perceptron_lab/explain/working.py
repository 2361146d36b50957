"""A step's working: the rule with its numbers put in."""

from collections.abc import Iterator
from functools import lru_cache, partial
from math import ceil, log10
from typing import NamedTuple

import numpy as np

from perceptron_lab.explain.equations import (
    USUAL_DIGITS,
    Room,
    equation,
    fitted_equation,
    fitted_table,
    fitted_text,
)
from perceptron_lab.explain.rule import in_symbols
from perceptron_lab.explain.stages import last_layer_first
from perceptron_lab.explain.symbols import Line, plain, unit_name, weight_name
from perceptron_lab.explain.templates import REMEMBERED_VECTORS, Vector, factors, with_numbers
from perceptron_lab.explain.updates import (
    X_ERROR,
    batch_lines,
    example_changes,
    unit_lines,
    unit_values,
)
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import Formula, Name, Operation, apply
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import Z, is_joint, slope_of
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

LONGEST_SUM = 12  # terms of z that are worth writing out
MOST_TERMS = 40  # of any sum, before the rest are left out
SHORTEST_TERM = len("0·0 + ")
MOST_INPUTS = 8  # in a headline
MOST_CLASSES = 10  # whose z or δ are listed on one line
SMALLEST_GAP = 1e-11  # between h and f, relative to f; a smaller one is only rounding
FEWEST_DIGITS_OF_ERROR = 4  # with fewer, f − h gets a line of its own, as δ


def is_quiet(step: Step) -> bool:
    """Whether the step changed nothing, not even a memory or a batch's sum."""
    if step.updated or (step.setup.problem.batched and step.deltas.any()):
        return False
    return not (step.setup.learner.memories and (step.before.memories != step.after.memories).any())


def class_names(step: Step) -> tuple[str, str]:
    """Return the class that the learner gave, and the true one. Each class must have a unit."""
    names = step.setup.settings.classes or ()
    given = int(hypothesis.classes(step.zs[-len(names) :, None])[0])
    return names[given], names[step.targets.argmax()]


def first_input(step: Step) -> int:
    """Return the place of the first input to show. A bias input of 0 is left out."""
    return 0 if step.setup.settings.x0 else 1


@lru_cache(REMEMBERED_VECTORS)
def example_text(x: Vector, digits: int) -> str:
    return f"x = {vector(x, digits, MOST_INPUTS)}"


def headline_parts(step: Step, digits: int, with_x: bool) -> list[str]:
    learner, outputs = step.setup.learner, step.setup.layout.outputs
    if learner.is_surface:
        w = vector(step.before.w, digits, most=6)
        return [f"w = {w}", f"Loss = {number(step.loss, digits)}"]
    parts = [f"row {step.row + 1}"]
    if with_x and not learner.kernel:
        x = step.x[first_input(step) :][: MOST_INPUTS + 1]
        parts.append(example_text(tuple(x.tolist()), digits))
    if step.setup.settings.classes:
        given, true = class_names(step)
        return [*parts, f"says {given}", f"is {true}"]
    if outputs > 1:
        h, f = (vector(each, digits, most=4) for each in (step.hs[-outputs:], step.targets))
        return [*parts, f"h = {h}", f"f = {f}"]
    if not learner.is_linear:
        parts.append("z = 0, a tie" if step.is_tie else f"z = {number(step.z, digits)}")
    return [*parts, f"h = {number(step.h, digits)}", f"f = {number(step.f, digits)}"]


def tick_or_cross(step: Step) -> Line:
    """Return ✓ or ✗, or nothing for a learner whose answers are not right or wrong."""
    learner = step.setup.learner
    if not (learner.counts_mistakes or step.setup.settings.classes):
        return []
    h_is_label = learner.layout.outputs == 1 and learner.has_discrete_h
    is_wrong = step.h != step.f if h_is_label else step.was_wrong
    return [(" ✗", "wrong")] if is_wrong else [(" ✓", "right")]


def headline(step: Step, width: int, digits: int = USUAL_DIGITS) -> Line:
    """Return the step's first line: the example, and what the learner made of it."""
    number_ink, ink = ("dim", "dim") if is_quiet(step) else ("strong", "text")
    verdict = tick_or_cross(step)
    start = f"{step.number}  "
    room = Room(width - len(start) - len(plain(verdict)), digits)
    text = fitted_text(
        room,
        lambda digits: "  ".join(headline_parts(step, digits, with_x=True)),
        lambda digits: "  ".join(headline_parts(step, digits, with_x=False)),
    )
    return [(start, number_ink), (text, ink), *verdict]


def name_of(step: Step, unit: Unit) -> str:
    return unit_name(step.setup.layout.sizes, unit.layer, unit.number)


def is_hidden(step: Step, unit: Unit) -> bool:
    return unit.layer < len(step.setup.layout.layers)


def activation_of(step: Step, unit: Unit) -> Formula:
    """Return the formula that turns the unit's z into its output."""
    learner = step.setup.learner
    return learner.hidden if learner.hidden and is_hidden(step, unit) else learner.h


class Terms(NamedTuple):
    """The two factors of each term in a sum."""

    weights: Vector
    signals: Vector

    def text(self, digits: int) -> str:
        weights = factors(self.weights[:MOST_TERMS], digits)
        signals = factors(self.signals[:MOST_TERMS], digits)
        text = " + ".join(map("·".join, zip(weights, signals, strict=True)))
        return f"{text} + …" if len(self.weights) > MOST_TERMS else text


def forward_terms(step: Step, unit: Unit) -> Terms:
    """Return the terms of the unit's z: its weights and its inputs."""
    first = first_input(step)
    weights, inputs = step.before.w[unit.weights][first:], step.inputs(unit)[first:]
    return Terms(tuple(weights.tolist()), tuple(inputs.tolist()))


def backward_terms(step: Step, unit: Unit) -> Terms:
    """Return the terms of a hidden unit's Σ w·δ: its weights to the layer above, and their δs."""
    problem = step.setup.problem
    weights = hypothesis.matrices(problem, step.before.w)[unit.layer][:, unit.number]
    first = problem.layout.layers[unit.layer].first_unit
    deltas = step.deltas[first : first + len(weights)]
    return Terms(tuple(weights.tolist()), tuple(deltas.tolist()))


def is_call_on_z(formula: Formula) -> bool:
    """Whether it is like σ(z), whose own brackets can hold a sum."""
    if not isinstance(formula, Operation) or formula.operator == "if":
        return False
    return formula.operator.isalpha() and Z in formula.operands


def forward_line(step: Step, unit: Unit, room: Room) -> Line:
    """Return the line for the z and h of one unit among several."""
    name, g, values = name_of(step, unit), activation_of(step, unit), unit_values(step, unit)
    output = values["h"]
    if is_joint(g):  # h needs every unit's z, so it has a line of its own
        name, g, output = name.replace("h", "z"), Z, values["z"]

    def of_terms(digits: int) -> str:
        z = forward_terms(step, unit).text(digits)
        return written(g, values | {"z": z if g == Z or is_call_on_z(g) else f"({z})"})

    def of_z(digits: int) -> str:
        return "" if g == Z else f" = {with_numbers(g, values, digits)}"

    def without_terms(digits: int) -> str:
        return f"{name}{of_z(digits)} = {number(output, digits)}"

    if SHORTEST_TERM * min(len(step.inputs(unit)) - 1, MOST_TERMS) > room.width:
        return fitted_equation(room, without_terms)
    return fitted_equation(
        room,
        lambda digits: f"{name} = {of_terms(digits)}{of_z(digits)} = {number(output, digits)}",
        lambda digits: f"{name} = {of_terms(digits)} = {number(output, digits)}",
        without_terms,
    )


def joint_line(step: Step, room: Room) -> Line:
    """Return the line for outputs that are found together, as a softmax's are."""
    h, outputs = written(step.setup.learner.h), step.hs[-len(step.targets) :]
    return fitted_equation(room, lambda digits: f"h = {h} = {vector(outputs, digits)}")


def digits_to_tell_apart(step: Step, unit: Unit, digits: int) -> int:
    """Return `digits`, or more if f − h or a sigmoid's 1 − h would otherwise look like 0."""
    h = step.hs.item(unit.index)
    ceiling = 1.0 if step.setup.learner.is_bounded else None
    for other in filter(None, (step.target_of(unit), ceiling)):
        gap = abs(other - h) / abs(other)
        if SMALLEST_GAP < gap < 1:
            digits = max(digits, 1 + ceil(-log10(gap)))
    return digits


def delta_with_numbers(step: Step, unit: Unit, digits: int, summed: bool = False) -> str:
    """Write δ's formula in numbers. A hidden unit's is g′(z)·Σ w·δ, and `summed` adds up the Σ."""
    learner, values = step.setup.learner, unit_values(step, unit)
    if not is_hidden(step, unit):
        values["xx"] = float(step.x @ step.x)
        return with_numbers(learner.delta, values, digits_to_tell_apart(step, unit, digits))
    slope = slope_of(activation_of(step, unit))
    if step.setup.settings.activation == "relu":  # its slope is a condition, shown as 1 or 0
        slope, values["slope"] = Name("slope"), float(values["z"] > 0)
    terms = backward_terms(step, unit)
    total = number(float(np.dot(*terms)), digits) if summed else terms.text(digits)
    return written(apply("*", slope, Name("sum")), values | {"sum": f"({total})"}, digits)


def delta_line(step: Step, unit: Unit, room: Room) -> Line:
    setup = step.setup
    name = "δ" if setup.layout.is_single else f"δ({name_of(step, unit)})"
    symbols = "" if is_hidden(step, unit) else f" = {in_symbols(setup, setup.learner.delta)}"

    def numbers(digits: int, summed: bool) -> str:
        formula = delta_with_numbers(step, unit, digits, summed)
        result = number(step.deltas.item(unit.index), digits)
        return result if formula == result else f"{formula} = {result}"

    return fitted_equation(
        room,
        lambda digits: f"{name}{symbols} = {numbers(digits, summed=False)}",
        lambda digits: f"{name} = {numbers(digits, summed=True)}",
    )


def learning_units(step: Step) -> list[Unit]:
    """Return the units whose update is shown. A class's unit is left out if it has none to make."""
    learner, units = step.setup.learner, step.setup.layout.units
    if learner.layout.is_network or not (learner.rests_when_right or step.setup.problem.batched):
        return units
    return [unit for unit in units if step.deltas[unit.index]]


def several_units(step: Step, room: Room) -> Iterator[Line]:
    layout, learning = step.setup.layout, learning_units(step)
    if layout.is_network:
        yield [("forward", "heading")]
    for unit in layout.units:
        yield forward_line(step, unit, room)
    if is_joint(step.setup.learner.h):
        yield joint_line(step, room)
    if layout.is_network:
        yield [("backward", "heading")]
    for unit in last_layer_first(learning):
        yield delta_line(step, unit, room)
    if layout.is_network:
        yield [("sums" if step.setup.problem.batched else "weights", "heading")]
    for unit in learning:
        yield from unit_lines(step, unit, room)


def classes_in_brief(step: Step, room: Room) -> Iterator[Line]:
    """Yield the working of a unit for each class, with every z on one line, and every δ on one."""
    yield fitted_equation(room, lambda digits: f"z = {vector(step.zs, digits, MOST_CLASSES)}")
    yield fitted_equation(room, lambda digits: f"δ = {vector(step.deltas, digits, MOST_CLASSES)}")
    for unit in learning_units(step):
        yield from unit_lines(step, unit, room)


def single_forward(step: Step, unit: Unit, room: Room) -> Iterator[Line]:
    """Yield a single unit's sum for z if that fits, and its h if that was typed."""
    learner, z, h = step.setup.learner, step.z, step.h
    is_linear = learner.is_linear
    if len(step.x) <= LONGEST_SUM:
        name, terms = "h" if is_linear else "z", forward_terms(step, unit)
        text = fitted_text(room, lambda d: f"{name} = {terms.text(d)} = {number(z, d)}")
        if len(text) <= room.width:
            yield equation(text)
    if step.setup.settings.h and not is_linear:
        values = unit_values(step, unit)
        yield fitted_equation(
            room, lambda d: f"h = {with_numbers(learner.h, values, d)} = {number(h, d)}"
        )


def single_unit(step: Step, room: Room, with_sum: bool) -> Iterator[Line]:
    learner, unit = step.setup.learner, step.setup.layout.units[0]
    if with_sum:
        yield from single_forward(step, unit, room)
    if learner.is_plain and learner.has_plain_delta:  # f − h is short enough to write in the update
        changes = partial(example_changes, step, unit, X_ERROR)
        table = fitted_table(room, changes, FEWEST_DIGITS_OF_ERROR)
        if table.width <= room.width:
            yield from table.lines()
            return
    yield delta_line(step, unit, room)
    yield from unit_lines(step, unit, room)


def surface_values(step: Step) -> dict[str, float]:
    """Return the number that each name in a surface's loss stood for."""
    weights = {f"w{j}": w for j, w in enumerate(step.before.w.tolist(), 1)}
    return step.setup.problem.constants() | weights


def gradient_lines(step: Step, room: Room) -> Iterator[Line]:
    """Yield a surface's slope along each weight."""
    problem, values = step.setup.problem, surface_values(step)

    def slope_line(j: int, slope: Formula) -> Line:
        name, result = f"∂Loss/∂{weight_name(problem, j)}", -step.after.total.item(j)
        return fitted_equation(
            room,
            lambda d: f"{name} = {with_numbers(slope, values, d)} = {number(result, d)}",
            lambda d: f"{name} = {number(result, d)}",
        )

    for j, slope in enumerate(problem.learner.gradient):
        yield slope_line(j, slope)


def full_working(step: Step, room: Room, with_sum: bool = True) -> Iterator[Line]:
    """Yield the lines under the headline. Without `with_sum`, they may leave out how z is found.

    The lines are made as they are read, since a network has thousands.
    """
    layout = step.setup.layout
    if step.setup.learner.is_surface:
        if with_sum:
            yield from gradient_lines(step, room)
    elif layout.is_single:
        yield from single_unit(step, room, with_sum)
    elif with_sum or layout.is_network:
        yield from several_units(step, room)
    else:
        yield from classes_in_brief(step, room)
    yield from batch_lines(step, layout.units, room)


def working(
    step: Step, width: int, with_sum: bool = True, digits: int = USUAL_DIGITS
) -> Iterator[Line]:
    """Yield `full_working`, or nothing for a step that changed nothing."""
    return iter(()) if is_quiet(step) else full_working(step, Room(width, digits), with_sum)
