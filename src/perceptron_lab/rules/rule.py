"""The one rule of the lecture:  w_j ← w_j + α·x_j·δ.

The perceptron, the linear unit and the sigmoid unit differ only in h and δ.
These functions run as they stand for short runs, and numba compiles them for long ones.
"""

from math import exp

from perceptron_lab.arrays import Floats

THRESHOLD, LINEAR, SIGMOID, TANH, RELU = range(5)  # what a unit makes of z
TIE_POSITIVE, TIE_NEGATIVE, TIE_MISTAKE = range(3)  # what a threshold makes of z = 0

# On paper 0.1 + 0.2 − 0.3 is 0. A sum this small beside its terms is only rounding.
ROUNDING = 1e-12


def weighted_sum(w: Floats, x: Floats, near_zero: float) -> float:
    """z = Σ w_j·x_j, and exactly 0 where it is 0 on paper."""
    a = b = c = d = 0.0  # four partial sums, which a processor adds side by side
    fours = len(x) >> 2
    for k in range(fours):
        a += w[4 * k] * x[4 * k]
        b += w[4 * k + 1] * x[4 * k + 1]
        c += w[4 * k + 2] * x[4 * k + 2]
        d += w[4 * k + 3] * x[4 * k + 3]
    z = (a + c) + (b + d) if fours else -0.0
    for j in range(4 * fours, len(x)):
        z += w[j] * x[j]

    if abs(z) <= near_zero:
        size = 0.0
        for j in range(len(x)):
            size += abs(w[j] * x[j])
        if abs(z) <= ROUNDING * size:
            return 0.0
    return z


def threshold(z: float, f: float, low: float, tie: int) -> float:
    """The perceptron's h: 1 above zero, and the low label (0 or −1) below."""
    if z == 0 and tie == TIE_MISTAKE:
        return low if f == 1 else 1.0
    return 1.0 if z > 0 or (z == 0 and tie == TIE_POSITIVE) else low


def sigmoid(z: float) -> float:
    """1 / (1 + e^−z), written so that nothing overflows."""
    e = exp(-abs(z))
    return (1.0 if z >= 0 else e) / (1 + e)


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
    if unit == LINEAR and abs(f - h) <= ROUNDING / 1000 * abs(f):
        return 0.0
    return f - h


def update(w: Floats, x: Floats, alpha_delta: float) -> bool:
    """w_j ← w_j + α·x_j·δ. Says whether any weight changed."""
    changed = False
    for j in range(len(x)):
        change = x[j] * alpha_delta
        new = w[j] + change
        if abs(new) <= ROUNDING * abs(change):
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
