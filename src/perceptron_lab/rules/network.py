"""Backpropagation: layers of the units in rule.py, each learning by the same rule.

Weights lie layer by layer and unit by unit, each bias first. `a` holds what flows between
layers: the example, then each layer's outputs behind a bias input of their own. A unit's z
and δ stand at the same index as its output.
"""

from typing import NamedTuple

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.rules.rule import accumulate, activate, delta, slope, update, weighted_sum

NEAR_ZERO = 1e-9


class Layers(NamedTuple):
    sizes: Ints  # features, hidden layers, outputs
    hidden: int  # the kind of unit in the hidden layers


def part(array: Floats, start: int, n: int) -> Floats:
    return array[start : start + n]


def forward(layers: Layers, output: int, w: Floats, x: Floats, a: Floats, z: Floats) -> float:
    """Fill in every unit's z and its output a = g(z). Returns Σ|z|."""
    for j in range(len(x)):
        a[j] = x[j]
    sizes, below, at, size = layers.sizes, 0, 0, 0.0
    for layer in range(1, len(sizes)):
        unit = output if layer == len(sizes) - 1 else layers.hidden
        n = sizes[layer - 1] + 1
        inputs, here = part(a, below, n), below + n
        a[here] = x[0]
        for u in range(here + 1, here + 1 + sizes[layer]):
            z[u] = weighted_sum(part(w, at, n), inputs, NEAR_ZERO)
            at += n
        for u in range(here + 1, here + 1 + sizes[layer]):
            a[u] = activate(unit, z[u])
            size += abs(z[u])
        below = here
    return size


def backward(
    layers: Layers, output: int, log_loss: bool, w: Floats, f: Floats, a: Floats, d: Floats
) -> float:
    """Fill in every δ; a hidden unit's is g′(z)·Σ w·δ over the layer above. Returns Σ|δ|."""
    sizes, at, size = layers.sizes, len(w), 0.0
    first = len(a) - len(f)
    for k in range(len(f)):
        d[first + k] = delta(output, f[k], a[first + k], log_loss)
        size += abs(d[first + k])
    for layer in range(len(sizes) - 2, 0, -1):
        n = sizes[layer] + 1
        at -= n * sizes[layer + 1]
        blame, outputs = part(d, first - 1 - n, n), part(a, first - 1 - n, n)
        for j in range(n):
            blame[j] = 0.0
        for k in range(sizes[layer + 1]):
            accumulate(blame, part(w, at + k * n, n), d[first + k])
        for j in range(1, n):
            blame[j] *= slope(layers.hidden, outputs[j])
            size += abs(blame[j])
        first -= n
    return size


def adjust(layers: Layers, w: Floats, a: Floats, d: Floats, alpha: float, fixed_bias: bool) -> bool:
    """The rule for every unit, with the layer below as its x."""
    sizes, below, at, changed = layers.sizes, 0, 0, False
    skip = 1 if fixed_bias else 0
    for layer in range(1, len(sizes)):
        n = sizes[layer - 1] + 1
        inputs, here = part(a, below + skip, n - skip), below + n
        for u in range(here + 1, here + 1 + sizes[layer]):
            changed |= update(part(w, at + skip, n - skip), inputs, alpha * d[u])
            at += n
        below = here
    return changed
