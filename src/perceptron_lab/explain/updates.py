"""The rule's own lines, which a single unit and a network share: δ, the sums, the weights."""

from collections.abc import Iterator

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.equations import Assignment, assignments, equation, fitted
from perceptron_lab.explain.symbols import (
    Line,
    factor,
    has_plain_delta,
    weight_name,
)
from perceptron_lab.run.step import Step
from perceptron_lab.text import number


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


def unit_lines(step: Step, at: int, inputs: Floats, delta: float, width: int) -> Iterator[Line]:
    return fitted(width, lambda d: term_lines(step, at, inputs, factor(delta, d), d))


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
