"""A step's working: the rule with its numbers put in."""

from collections.abc import Iterator

from perceptron_lab.explain.equations import equation, fits, fitted, products
from perceptron_lab.explain.network_working import network_working
from perceptron_lab.explain.symbols import (
    Line,
    factor,
    has_plain_delta,
)
from perceptron_lab.explain.updates import batch_lines, delta_lines, term_lines, unit_lines
from perceptron_lab.rules import rule
from perceptron_lab.run.step import Step
from perceptron_lab.text import number, vector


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
