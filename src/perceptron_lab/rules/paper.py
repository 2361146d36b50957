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
    """The least denominator that the values share, or 0 if it is too large."""
    shared = 1
    for value in values:
        shared = lcm(shared, as_fraction(float(value)).denominator)
        if shared > FINEST:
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
    """The value's numerator over this denominator, or NaN if that is not clearly whole."""
    scaled = value * denominator
    if not abs(scaled) < (2.0**53 if denominator == 1 else 1e14):
        return np.nan
    whole = float(round(scaled))
    return whole if abs(scaled - whole) < 0.1 else np.nan


def exact_sum(
    w: Floats, at: int, x: Floats, row: int, width: int, w_denominator: float, x_denominator: float
) -> float:
    """Σ w·x with no rounding, for a sum so near to 0 that its numerator fits in 62 bits."""
    total = 0
    for j in range(width):
        a, b = numerator(w[at + j], w_denominator), numerator(x[row + j], x_denominator)
        if a != a or b != b:
            return 0.0
        total = (total + ((int(a) * int(b)) & LOW_62)) & LOW_62
    return (total - (total >> 61 << 62)) / (w_denominator * x_denominator)


def size_of_terms(w: Floats, at: int, x: Floats, row: int, width: int) -> float:
    """Σ |w·x|"""
    size = 0.0
    for j in range(width):
        size += abs(w[at + j] * x[row + j])
    return size


def may_hide_a_value(size: float, denominator: float) -> bool:
    """Whether what passes for rounding, beside terms of this size, could be a true value."""
    return 0.5 <= ROUNDING * size * denominator < 1e18


def may_cancel(total: float, change: float) -> bool:
    """Whether `cancelled` might change the total. This test is quicker than that one."""
    return abs(total) < 2 * ROUNDING * abs(change)


def cancelled(total: float, change: float) -> float:
    """The total, or 0 if it is only the rounding that its last change left."""
    return 0.0 if is_negligible(total, change) else total


def cancelled_on_grid(total: float, change: float, denominator: float) -> float:
    """Like `cancelled`, for changes so large that a true total could pass for rounding."""
    return total if abs(total) * denominator >= 0.5 else cancelled(total, change)


def differs(f: float, h: float) -> bool:
    """Whether h differs from f by more than its last digit or so."""
    return not is_negligible(f - h, 0.001 * abs(f) + 1e-100)


def largest(w: Floats) -> float:
    """The greatest |w_j|, or NaN if one is no number."""
    found = 0.0
    for j in range(len(w)):
        if abs(w[j]) > found or w[j] != w[j]:
            found = abs(w[j])
    return found
