"""A network's step: forward, backward, and then the rule for every unit."""

from collections.abc import Iterator

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.equations import equation, fitted, products
from perceptron_lab.explain.symbols import (
    FUNCTIONS,
    Line,
    factor,
    unit_name,
)
from perceptron_lab.explain.updates import batch_lines, delta_lines, unit_lines
from perceptron_lab.rules import rule
from perceptron_lab.run.step import Step
from perceptron_lab.text import number


def network_working(step: Step, width: int) -> Iterator[Line]:
    sizes, last = step.setup.problem.sizes, len(step.setup.problem.sizes) - 1
    signal = [step.first_signal(layer) for layer in range(last + 1)]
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
