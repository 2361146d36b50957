"""A step's working: the rule with its numbers put in."""

from collections.abc import Iterator
from math import ceil, log10

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.equations import MOST_TERMS, Room, equation, first_fit, fitted, products
from perceptron_lab.explain.rule import in_symbols
from perceptron_lab.explain.symbols import Line, unit_name, weight_name
from perceptron_lab.explain.updates import batch_lines, term_lines, unit_lines, unit_values
from perceptron_lab.formulas.notation import written
from perceptron_lab.formulas.tree import Formula, Name, Operation, apply
from perceptron_lab.rules import hypothesis
from perceptron_lab.rules.layout import Unit
from perceptron_lab.rules.learner import Z, is_joint, slope_of
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

LONGEST_SUM = 12  # terms of z that are worth writing out
SHORTEST_TERM = len("0·0 + ")


def is_quiet(step: Step) -> bool:
    """Whether it changed nothing, not even a memory or a batch's sum."""
    adds = step.setup.problem.batched and step.deltas.any()
    return not (step.updated or adds or (step.before.memories != step.after.memories).any())


def class_names(step: Step) -> tuple[str, str]:
    """With a unit for each class: the class that it gave, and the true one."""
    names = step.setup.settings.classes or ()
    said = int(hypothesis.classes(step.zs[-len(names) :, None])[0])
    return names[said], names[step.targets.argmax()]


def headline(step: Step, width: int, digits: int = 6) -> Line:
    """The example, and what the learner made of it."""
    quiet, outputs, learner = is_quiet(step), len(step.targets), step.setup.learner
    ink = "dim" if quiet else "text"

    def parts(digits: int, with_x: bool) -> list[str]:
        if learner.is_surface:
            return [
                f"w = {vector(step.before.w, digits, 6)}",
                f"Loss = {number(step.loss, digits)}",
            ]
        found = [f"row {step.row + 1}"]
        if with_x and not learner.kernel:
            found.append(f"x = {vector(step.x if step.x[0] else step.x[1:], digits, 8)}")
        if step.setup.settings.classes:
            said, true = class_names(step)
            return [*found, f"says {said}", f"is {true}"]
        if outputs > 1:
            h, f = (vector(each, digits, 4) for each in (step.hs[-outputs:], step.targets))
            return [*found, f"h = {h}", f"f = {f}"]
        if not learner.is_linear:
            found.append("z = 0, a tie" if step.is_tie else f"z = {number(step.z, digits)}")
        return [*found, f"h = {number(step.h, digits)}", f"f = {number(step.f, digits)}"]

    def line(digits: int, with_x: bool) -> Iterator[Line]:
        spans = [(f"{step.number}  ", "dim" if quiet else "strong")]
        spans.append(("  ".join(parts(digits, with_x)), ink))
        if learner.counts_mistakes or step.setup.settings.classes:
            wrong = step.h != step.f if outputs == 1 and learner.has_discrete_h else step.was_wrong
            spans.append((" ✗", "wrong") if wrong else (" ✓", "right"))
        yield spans

    return next(fitted(Room(width, digits), lambda d: line(d, True), lambda d: line(d, False)))


def name_of(step: Step, unit: Unit) -> str:
    return unit_name(step.setup.layout.sizes, unit.layer, unit.number)


def sum_text(step: Step, unit: Unit, digits: int) -> str:
    """z's terms, without a bias whose input is 0."""
    first = 0 if step.x[0] else 1
    return products(step.before.w[unit.weights][first:], step.inputs(unit)[first:], digits)


def forward_lines(step: Step, unit: Unit, room: Room) -> Iterator[Line]:
    """One of several units: its z, and its h."""
    learner, name, k = step.setup.learner, name_of(step, unit), unit.index
    g = learner.hidden if step.target_of(unit) is None and learner.hidden else learner.h
    if is_joint(g):
        name, g, h = name.replace("h", "z"), Z, step.zs[k]
    else:
        h = step.hs[k]
    is_call = (
        isinstance(g, Operation) and g.operator.isalpha() and Z in g.operands and g.operator != "if"
    )

    def of_terms(digits: int) -> str:
        terms = sum_text(step, unit, digits)
        return written(
            g, unit_values(step, unit) | {"z": terms if is_call or g == Z else f"({terms})"}
        )

    def result(digits: int) -> list[str]:
        of_z = [] if g == Z else [written(g, unit_values(step, unit), digits)]
        return [*of_z, number(h, digits)]

    if SHORTEST_TERM * min(len(step.inputs(unit)) - 1, MOST_TERMS) > room.width:
        return fitted(room, lambda d: equation(name, *result(d)))
    return fitted(
        room,
        lambda d: equation(name, of_terms(d), *result(d)),
        lambda d: equation(name, of_terms(d), result(d)[-1]),
        lambda d: equation(name, *result(d)),
    )


def joint_lines(step: Step, room: Room) -> Iterator[Line]:
    """Outputs that are found together, as a softmax's are."""
    h, outputs = step.setup.learner.h, len(step.targets)
    if not is_joint(h):
        return iter(())
    return fitted(room, lambda d: equation("h", written(h), vector(step.hs[-outputs:], d)))


def digits_to_tell_apart(step: Step, unit: Unit, digits: int) -> int:
    """At least `digits`, but enough that neither f − h nor a sigmoid's 1 − h looks like 0."""
    h, one = float(step.hs[unit.index]), float(step.setup.learner.is_bounded)
    gaps = (abs(near - h) / abs(near) for near in (step.target_of(unit), one) if near)
    return max([digits, *(1 + ceil(-log10(gap)) for gap in gaps if 1e-11 < gap < 1)])


def delta_put_in(step: Step, unit: Unit, digits: int, summed: bool = False) -> str:
    """δ's formula with its numbers. A hidden unit's is g′(z)·Σ w·δ, and `summed` adds that up."""
    learner = step.setup.learner
    values: dict[str, float | str] = {**unit_values(step, unit), "xx": float(step.x @ step.x)}
    if step.target_of(unit) is not None or not learner.hidden:
        return written(learner.delta, values, digits_to_tell_apart(step, unit, digits))
    slope: Formula = slope_of(learner.hidden)
    if step.setup.settings.activation == "relu":
        slope, values["slope"] = Name("slope"), float(step.zs[unit.index] > 0)
    weights, above = outgoing(step, unit)
    total = number(float(weights @ above), digits) if summed else products(weights, above, digits)
    return written(apply("*", slope, Name("sum")), values | {"sum": f"({total})"}, digits)


def delta_lines(step: Step, unit: Unit, room: Room) -> Iterator[Line]:
    setup = step.setup
    name = "δ" if setup.layout.is_single else f"δ({name_of(step, unit)})"
    symbols = [] if step.target_of(unit) is None else [in_symbols(setup, setup.learner.delta)]

    def numbers(digits: int, summed: bool) -> list[str]:
        put_in = delta_put_in(step, unit, digits, summed)
        result = number(float(step.deltas[unit.index]), digits)
        return [result] if put_in == result else [put_in, result]

    return fitted(
        room,
        lambda d: equation(name, *symbols, *numbers(d, False)),
        lambda d: equation(name, *numbers(d, True)),
    )


def outgoing(step: Step, unit: Unit) -> tuple[Floats, Floats]:
    """The weights on a hidden unit's wires to the layer above, and that layer's δs."""
    problem = step.setup.problem
    weights = hypothesis.matrices(problem, step.before.w)[unit.layer][:, unit.number]
    return weights, step.deltas[problem.layout.layers[unit.layer].first_unit :][: len(weights)]


def learning_units(step: Step) -> list[Unit]:
    """All of a network's units; of a unit for each class, only those with something to do."""
    learner, units = step.setup.learner, step.setup.layout.units
    if learner.layout.is_network or not (learner.rests_when_right or step.setup.problem.batched):
        return units
    return [unit for unit in units if step.deltas[unit.index]]


def several_units(step: Step, room: Room) -> Iterator[Line]:
    layout, learning = step.setup.layout, learning_units(step)
    if layout.is_network:
        yield [("forward", "heading")]
    for unit in layout.units:
        yield from forward_lines(step, unit, room)
    yield from joint_lines(step, room)
    if layout.is_network:
        yield [("backward", "heading")]
    for unit in sorted(learning, key=lambda unit: -unit.layer):
        yield from delta_lines(step, unit, room)
    if layout.is_network:
        yield [("sums" if step.setup.problem.batched else "weights", "heading")]
    for unit in learning:
        yield from unit_lines(step, unit, room)


def classes_in_brief(step: Step, room: Room) -> Iterator[Line]:
    """With a unit for each class: all their z on one line, and all their δ on another."""
    yield from fitted(room, lambda d: equation("z", vector(step.zs, d, 10)))
    yield from fitted(room, lambda d: equation("δ", vector(step.deltas, d, 10)))
    for unit in learning_units(step):
        yield from unit_lines(step, unit, room)


def single_unit(step: Step, room: Room, with_sum: bool) -> Iterator[Line]:
    learner, (unit,) = step.setup.learner, step.setup.layout.units
    if with_sum and len(step.x) <= LONGEST_SUM:
        z = "h" if learner.is_linear else "z"
        yield from fitted(
            room,
            lambda d: equation(z, sum_text(step, unit, d), number(step.z, d)),
            lambda d: iter(()),
        )
    if with_sum and step.setup.settings.h and not learner.is_linear:
        values = unit_values(step, unit)
        yield from fitted(
            room, lambda d: equation("h", written(learner.h, values, d), number(step.h, d))
        )

    def in_full(digits: int) -> Iterator[Line]:
        return term_lines(step, unit, digits, with_delta=True)

    if learner.has_plain_delta and learner.is_plain and (lines := first_fit(room, in_full, 4)):
        yield from lines
    else:
        yield from delta_lines(step, unit, room)
        yield from unit_lines(step, unit, room)


def gradient_lines(step: Step, room: Room) -> Iterator[Line]:
    """Of a surface."""
    problem = step.setup.problem
    values = problem.constants() | {f"w{j}": w for j, w in enumerate(step.before.w, 1)}
    for j, slope in enumerate(problem.learner.gradient):
        name, result = f"∂Loss/∂{weight_name(problem, j)}", -step.after.total[j]
        yield from fitted(
            room,
            lambda d: equation(name, written(slope, values, d), number(result, d)),  # noqa: B023
            lambda d: equation(name, number(result, d)),  # noqa: B023
        )


def full_working(step: Step, room: Room, with_sum: bool = True) -> Iterator[Line]:
    """The lines are made as they are read: a network has thousands."""
    if step.setup.learner.is_surface:
        yield from gradient_lines(step, room) if with_sum else ()
    elif step.setup.layout.is_single:
        yield from single_unit(step, room, with_sum)
    elif with_sum or step.setup.layout.is_network:
        yield from several_units(step, room)
    else:
        yield from classes_in_brief(step, room)
    yield from batch_lines(step, step.setup.layout.units, room)


def working(step: Step, width: int, with_sum: bool = True, digits: int = 6) -> Iterator[Line]:
    """The lines under the headline. A step that changed nothing has none."""
    return iter(()) if is_quiet(step) else full_working(step, Room(width, digits), with_sum)
