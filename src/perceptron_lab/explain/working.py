"""A step's working: the rule with its numbers put in."""

from collections.abc import Callable, Iterator
from itertools import islice

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import (
    FUNCTIONS,
    Line,
    factor,
    has_plain_delta,
    plain,
    unit_name,
    weight_name,
)
from perceptron_lab.rules import rule
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector

Block = Callable[[int], Iterator[Line]]  # lines, given the number of digits to show
Assignment = tuple[str, float, str, float]  # name ← old + change = new


def fits(lines: Iterator[Line], width: int) -> bool:
    return all(len(plain(line)) <= width for line in islice(lines, 8))


def fitted(width: int, *blocks: Block) -> Iterator[Line]:
    """The first block that fits the width, with as many digits as do."""
    for block in blocks:
        for digits in (6, 5, 4, 3):
            if fits(block(digits), width):
                return block(digits)
    return blocks[-1](3)


def is_quiet(step: Step) -> bool:
    """Whether it changed nothing, not even a batch's sum."""
    return not step.updated and not (step.setup.problem.batched and step.deltas.any())


def headline(step: Step, width: int) -> Line:
    """The example, and what the learner made of it."""
    quiet, outputs = is_quiet(step), len(step.targets)
    ink = "dim" if quiet else "text"

    def line(digits: int, with_x: bool) -> Iterator[Line]:
        parts = [f"row {step.row + 1}"]
        parts += [f"x = {vector(step.x, digits, 8)}"] * with_x
        if outputs > 1:
            parts += [f"h = {vector(step.a[-outputs:], digits, 4)}"]
            parts += [f"f = {vector(step.targets, digits, 4)}"]
        else:
            z = "z = 0, a tie" if step.is_tie else f"z = {number(step.z, digits)}"
            parts += [z] * (step.setup.unit != rule.LINEAR)
            parts += [f"h = {number(step.h, digits)}", f"f = {number(step.f, digits)}"]
        spans = [(f"{step.number}  ", "dim" if quiet else "strong"), ("  ".join(parts), ink)]
        if step.setup.unit == rule.THRESHOLD:
            spans.append((" ✓", "right") if step.h == step.f else (" ✗", "wrong"))
        yield spans

    return next(fitted(width, lambda d: line(d, True), lambda d: line(d, False)))


def working(step: Step, width: int, with_sum: bool = True) -> Iterator[Line]:
    """The lines under the headline. They are made as they are read: a network has thousands."""
    if is_quiet(step):
        return
    if step.setup.problem.layers:
        yield from network_working(step, width)
        return
    if with_sum and len(step.x) <= 12:
        z = "h" if step.setup.unit == rule.LINEAR else "z"
        yield from fitted(
            width,
            lambda d: equation(z, products(step.before.w, step.x, d), number(step.z, d)),
            lambda d: iter(()),
        )

    def in_full(digits: int) -> Iterator[Line]:
        delta = f"({number(step.f, digits)} − {factor(step.h, digits)})"
        return term_lines(step, 0, step.x, delta, digits)

    if has_plain_delta(step.setup) and fits(in_full(4), width):
        yield from fitted(width, in_full)
    else:
        yield from delta_lines(step, "δ", step.f, step.h, step.delta, width)
        yield from unit_lines(step, 0, step.x, step.delta, width)
    yield from batch_lines(step, width)


def equation(*sides: str) -> Iterator[Line]:
    yield [(" = ".join(sides[:-1]) + " = ", "dim"), (sides[-1], "text")]


def products(a: Floats, b: Floats, digits: int) -> str:
    pairs = zip(a[:40].tolist(), b[:40].tolist(), strict=True)
    terms = [f"{factor(p, digits)}·{factor(q, digits)}" for p, q in pairs]
    return " + ".join(terms + ["…"] * (len(a) > 40))


def delta_lines(
    step: Step, name: str, f: float, h: float, delta: float, width: int
) -> Iterator[Line]:
    simple = has_plain_delta(step.setup)

    def numbers(digits: int) -> str:
        difference, at = f"{number(f, digits)} − {factor(h, digits)}", number(h, digits)
        return difference if simple else f"({difference})·{at}·(1 − {at})"

    formula = "f − h" if simple else "(f − h)·h·(1 − h)"
    return fitted(
        width,
        lambda d: equation(name, formula, numbers(d), number(delta, d)),
        lambda d: equation(name, numbers(d), number(delta, d)),
    )


def assignments(rows: Iterator[Assignment], digits: int) -> Iterator[Line]:
    """In columns. A change too small for these digits is still inked as a change."""
    while group := list(islice(rows, 64)):
        texts = [(n, number(old, digits), by, number(new, digits)) for n, old, by, new in group]
        a, b, c, d = (max(map(len, column)) for column in zip(*texts, strict=True))
        for (name, old, change, new), (_, before, _, after) in zip(texts, group, strict=True):
            if not change:
                yield [(f"{name:<{a}} = {old:>{b}}, fixed", "dim")]
                continue
            moved = before != after
            yield [
                (f"{name:<{a}} ← {old:>{b}} + {change:<{c}} = ", "text" if moved else "dim"),
                (f"{new:>{d}}", "changed" if moved else "dim"),
            ]


def term_lines(step: Step, at: int, x: Floats, delta: str, digits: int) -> Iterator[Line]:
    """One unit's x_j·δ, added to its weights, which begin at index `at`, or to the batch's sums."""
    problem = step.setup.problem

    def row(j: int) -> Assignment:
        name, term = weight_name(problem, at + j), f"{factor(x[j], digits)}·{delta}"
        old, new = step.before.w[at + j], step.after.w[at + j]
        if j == 0 and problem.task.fixed_bias:
            term = ""
        elif problem.batched:
            name = name.replace("w", "Σ")
            old, new = step.before.total[at + j] * (step.term[0] > 1), step.after.total[at + j]
        else:
            term = f"{factor(step.alpha, digits)}·{term}"
        return name, old, term, new

    return assignments(map(row, range(len(x))), digits)


def batch_lines(step: Step, width: int) -> Iterator[Line]:
    """The batch's sums, added to the weights."""
    problem = step.setup.problem
    if not problem.batched or not step.closes_batch:
        return iter(())
    share = f"/{step.term[1]}" if problem.task.mean else ""

    def rows(digits: int) -> Iterator[Assignment]:
        for j, total in enumerate(step.after.total):
            name = weight_name(problem, j)
            change = f"{factor(step.alpha, digits)}·{factor(total, digits)}{share}"
            if not (problem.task.fixed_bias and name.endswith("w₀")):
                yield name, step.before.w[j], change, step.after.w[j]

    return fitted(width, lambda d: assignments(rows(d), d))


def network_working(step: Step, width: int) -> Iterator[Line]:
    sizes, last = step.setup.problem.sizes, len(step.setup.problem.sizes) - 1
    signal = [sum(sizes[:layer]) + layer for layer in range(last + 1)]  # where each layer starts
    first = [0, 0]  # where each layer's weights start
    for layer in range(1, last):
        first.append(first[-1] + (sizes[layer - 1] + 1) * sizes[layer])
    units = [(layer, k) for layer in range(1, last + 1) for k in range(1, sizes[layer] + 1)]

    def place(layer: int, k: int) -> tuple[int, Floats]:
        """Where a unit's weights begin, and its inputs."""
        inputs = step.a[signal[layer - 1] : signal[layer]]
        return first[layer] + (k - 1) * len(inputs), inputs

    yield [("forward", "heading")]
    for layer, k in units:
        at, inputs = place(layer, k)
        yield from forward_lines(step, layer, k, signal[layer] + k, at, inputs, width)
    yield [("backward", "heading")]
    for layer, k in sorted(units, key=lambda unit: -unit[0]):
        u, name = signal[layer] + k, f"δ({unit_name(sizes, layer, k)})"
        if layer == last:
            yield from delta_lines(
                step, name, step.targets[k - 1], step.a[u], step.deltas[u], width
            )
        else:
            above = step.deltas[signal[layer + 1] + 1 :][: sizes[layer + 1]]
            weights = step.before.w[first[layer + 1] + k :: sizes[layer] + 1][: len(above)]
            yield from blame_lines(step, name, u, weights, above, width)
    yield [("sums" if step.setup.problem.batched else "weights", "heading")]
    for layer, k in units:
        yield from unit_lines(step, *place(layer, k), step.deltas[signal[layer] + k], width)
    yield from batch_lines(step, width)


def unit_lines(step: Step, at: int, inputs: Floats, delta: float, width: int) -> Iterator[Line]:
    return fitted(width, lambda d: term_lines(step, at, inputs, factor(delta, d), d))


def forward_lines(
    step: Step, layer: int, k: int, u: int, at: int, inputs: Floats, width: int
) -> Iterator[Line]:
    problem = step.setup.problem
    assert problem.layers
    g = FUNCTIONS[problem.unit if layer == len(problem.sizes) - 1 else problem.layers.hidden]
    name, w = unit_name(problem.sizes, layer, k), step.before.w[at : at + len(inputs)]

    def result(digits: int) -> list[str]:
        return [f"{g}({number(step.zs[u], digits)})"] * bool(g) + [number(step.a[u], digits)]

    return fitted(
        width,
        lambda d: equation(name, f"{g}({products(w, inputs, d)})", *result(d)),
        lambda d: equation(name, f"{g}({products(w, inputs, d)})", result(d)[-1]),
        lambda d: equation(name, *result(d)),
    )


def blame_lines(
    step: Step, name: str, u: int, weights: Floats, above: Floats, width: int
) -> Iterator[Line]:
    """δ = g′(z)·Σ w·δ"""
    assert step.setup.problem.layers
    hidden, a = step.setup.problem.layers.hidden, float(step.a[u])

    def slope(digits: int) -> str:
        at = factor(a, digits)
        written = {rule.SIGMOID: f"{at}·(1 − {at})", rule.TANH: f"(1 − {at}²)"}
        return written.get(hidden, number(rule.slope(hidden, a)))

    def line(blame: str, digits: int) -> Iterator[Line]:
        return equation(name, f"{slope(digits)}·({blame})", number(step.deltas[u], digits))

    return fitted(
        width,
        lambda d: line(products(weights, above, d), d),
        lambda d: line(number(float(weights @ above), d), d),
    )
