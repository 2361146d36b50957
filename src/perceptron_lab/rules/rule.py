"""The one rule of the lecture:  w_j ← w_j + α·x_j·δ.

The perceptron, the linear unit and the sigmoid unit differ only in h and δ.
These functions run as they stand for short runs, and numba compiles them for long ones.
"""

from perceptron_lab.arrays import Floats
from perceptron_lab.rules.exponential import exp

THRESHOLD, LINEAR, SIGMOID, TANH, RELU = range(5)  # what a unit makes of z
TIE_POSITIVE, TIE_NEGATIVE, TIE_MISTAKE = range(3)  # what a threshold makes of z = 0

# On paper 0.1 + 0.2 − 0.3 is 0. A sum this small beside its terms is only rounding.
ROUNDING = 1e-12


def negligible(value: float, beside: float) -> bool:
    return abs(value) <= ROUNDING * abs(beside)


def dot(w: Floats, x: Floats) -> float:
    """Σ w_j·x_j, in partial sums that a processor adds side by side."""
    a = b = c = d = rest = 0.0
    fours = len(x) - len(x) % 4
    for j in range(0, fours, 4):
        a += w[j] * x[j]
        b += w[j + 1] * x[j + 1]
        c += w[j + 2] * x[j + 2]
        d += w[j + 3] * x[j + 3]
    for j in range(fours, len(x)):
        rest += w[j] * x[j]
    return (a + c) + (b + d) + rest


def weighted_sum(w: Floats, x: Floats, near_zero: float) -> float:
    """z = w·x, and exactly 0 where it is 0 on paper."""
    z = dot(w, x)
    if abs(z) <= near_zero:
        size = 0.0
        for j in range(len(x)):
            size += abs(w[j] * x[j])
        if negligible(z, size):
            return 0.0
    return z


def threshold(z: float, f: float, low: float, tie: int) -> float:
    """The perceptron's h: 1 above zero, and the low label (0 or −1) below."""
    if z == 0:
        return 1.0 if tie == TIE_POSITIVE or (tie == TIE_MISTAKE and f != 1) else low
    return 1.0 if z > 0 else low


def sigmoid(z: float) -> float:
    """A threshold made smooth. This exp gives infinity where Python's would raise an error."""
    return 1 / (1 + exp(-z))


def activate(unit: int, z: float) -> float:
    """h = g(z), for the units that have a slope."""
    if unit == SIGMOID:
        return sigmoid(z)
    if unit == TANH:
        return 2 * sigmoid(2 * z) - 1
    if unit == RELU:
        return z if z > 0 else 0.0
    return z


def slope(unit: int, h: float) -> float:
    """g′(z), given h = g(z)."""
    if unit == SIGMOID:
        return h * (1 - h)
    if unit == TANH:
        return 1 - h * h
    if unit == RELU:
        return 1.0 if h > 0 else 0.0
    return 1.0


def delta(unit: int, f: float, h: float, log_loss: bool) -> float:
    """δ for an output: f − h, times the slope for a sigmoid under squared loss."""
    if unit == SIGMOID and not log_loss:
        return (f - h) * slope(unit, h)
    if unit == LINEAR and negligible(f - h, 0.001 * abs(f) + 1e-100):
        return 0.0  # h is f to its last digits, or as good as 0 where f is
    return f - h


def update(w: Floats, x: Floats, alpha_delta: float) -> bool:
    """w_j ← w_j + α·x_j·δ. Says whether any weight changed."""
    changed = False
    for j in range(len(x)):
        change = x[j] * alpha_delta
        new = w[j] + change
        if negligible(new, change):
            new = 0.0
        changed |= new != w[j]
        w[j] = new
    return changed


def accumulate(total: Floats, x: Floats, delta: float) -> None:
    """Add one example's term x_j·δ to a batch's sum."""
    for j in range(len(x)):
        total[j] += x[j] * delta


def decayed(alpha: float, c: float, updates: int) -> float:
    """α(t) = α·c / (c + t), after t updates. A c of 0 stands for no decay."""
    return alpha * c / (c + updates) if c else alpha
