"""Results as they are on paper, where floating point would leave a little rounding.

On paper a perceptron's weights and inputs are fractions with known denominators. Rounding is far
smaller than the gap between two such fractions, so the exact z can be recovered.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.formulas.arithmetic import ROUNDING, is_negligible

FINEST = 10**12  # a larger denominator cannot be told from rounding
LOW_62 = 2**62 - 1


def as_fraction(value: float) -> Fraction:
    """The number that was typed: 1/10 for 0.1, and 1/3 for 0.333…."""
    if value.is_integer():
        return Fraction(value)
    simple = Fraction(value).limit_denominator(10_000)
    return simple if float(simple) == value and abs(value) < 1e4 else Fraction(repr(value))


def denominator_of(values: Iterable[float]) -> int:
    """One that they all share, or 0 if there is none."""
    shared = 1
    for value in values:
        if (shared := lcm(shared, as_fraction(float(value)).denominator)) > FINEST:
            return 0
    return shared


def decimal_denominator(X: Floats) -> int:
    """The power of ten that makes a sample of the rows whole, or 0 if there is none."""
    sample = X[:: 1 + X.size // 20_000]
    for digits in range(7):
        whole = sample * 10**digits
        if (np.abs(whole - np.rint(whole)) <= 1e-15 * np.abs(whole)).all():
            return int(10**digits)
    return 0


def numerator(value: float, denominator: float) -> float:
    """NaN if the value is not clearly a fraction with this denominator."""
    scaled = value * denominator
    if not abs(scaled) < (2.0**53 if denominator == 1 else 1e14):
        return np.nan
    whole = float(round(scaled))
    return whole if abs(scaled - whole) < 0.1 else np.nan


def exact_sum(
    w: Floats, at: int, x: Floats, row: int, width: int, w_denominator: float, x_denominator: float
) -> float:
    """Σ w·x in whole numbers, for a sum that is nearly 0. Its last 62 bits then say all of it."""
    total = 0
    for j in range(width):
        a, b = numerator(w[at + j], w_denominator), numerator(x[row + j], x_denominator)
        if a != a or b != b:
            return 0.0
        total = (total + ((int(a) * int(b)) & LOW_62)) & LOW_62
    return (total - (total >> 61 << 62)) / (w_denominator * x_denominator)


def size_of_terms(w: Floats, at: int, x: Floats, row: int, width: int) -> float:
    size = 0.0
    for j in range(width):
        size += abs(w[at + j] * x[row + j])
    return size


def may_hide_a_value(size: float, denominator: float) -> bool:
    """Whether what passes for rounding, beside terms of this size, could be a true value."""
    return 0.5 <= ROUNDING * size * denominator < 1e18


def may_settle(total: float, change: float) -> bool:
    """A quick test, which no total that `settled` would change can fail."""
    return abs(total) < 2 * ROUNDING * abs(change)


def settled(total: float, change: float) -> float:
    """A total that is only the rounding left by its last change is 0."""
    return 0.0 if is_negligible(total, change) else total


def settled_on_grid(total: float, change: float, denominator: float) -> float:
    """The same, for changes so large that a true total could pass for rounding."""
    return total if abs(total) * denominator >= 0.5 else settled(total, change)


def differs(f: float, h: float) -> bool:
    """Not if h is f to its last digits, or is as good as 0 where f is."""
    return not is_negligible(f - h, 0.001 * abs(f) + 1e-100)


def largest(w: Floats) -> float:
    """The greatest |w_j|, or NaN if one is no number."""
    found = 0.0
    for j in range(len(w)):
        if abs(w[j]) > found or w[j] != w[j]:
            found = abs(w[j])
    return found
