"""What a formula's operations do to single numbers, in the training loop.

None of these raises an error, and each gives the same bits interpreted or compiled.
"""

import math

from perceptron_lab.formulas.exponential import exp, log

# On paper 0.1 + 0.2 − 0.3 is 0. A sum this small beside its terms is only rounding.
ROUNDING = 1e-12


def is_negligible(value: float, beside: float) -> bool:
    """Whether the value is only the rounding that is left from terms of the size `beside`."""
    return abs(value) <= ROUNDING * abs(beside)


def just_above(b: float) -> float:
    """A number from `just_below(b)` to this is equal to b on paper."""
    return b * (1 + ROUNDING if b > 0 else 1 - ROUNDING)


def just_below(b: float) -> float:
    return -just_above(-b)


def is_equal(a: float, b: float) -> bool:
    return just_below(b) <= a <= just_above(b)


def divide(a: float, b: float) -> float:
    """a / b, which is infinite or NaN where Python would raise an error."""
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def square(a: float) -> float:
    return a * a


def power(a: float, b: float) -> float:
    """a to the power b, by repeated squaring where b is a whole number."""
    if not abs(b) < 1e18 or b != int(b):
        return exp(b * log(a))
    result, left = 1.0, int(abs(b))
    while left:
        if left & 1:
            result *= a
        left >>= 1
        a *= a
        if left and a == 0:
            result, left = 0.0, 0
    return result if b >= 0 else divide(1.0, result)


def sqrt(a: float) -> float:
    return math.sqrt(a) if a >= 0 else math.nan


def sign(a: float) -> float:
    return (1.0 if a > 0 else 0.0) - (1.0 if a < 0 else 0.0)


def least(a: float, b: float) -> float:
    return a if a < b or a != a else b  # only NaN differs from itself


def greatest(a: float, b: float) -> float:
    return a if a > b or a != a else b


def threshold(z: float, low: float, on_tie: float) -> float:
    """1 above zero, and the low label (0 or −1) below."""
    if z == 0:
        return on_tie
    return 1.0 if z > 0 else low


def sigmoid(z: float) -> float:
    return 1 / (1 + exp(-z))


def tanh(z: float) -> float:
    return 2 * sigmoid(2 * z) - 1
