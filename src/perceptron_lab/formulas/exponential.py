"""e^x and its inverse, the same to the last bit on every machine.

A platform's own exp and log may differ in their last digit, and a saved experiment would then
part from its run. So these rest on no library, and must never change.
"""

from math import factorial, frexp, inf, nan

import numpy as np


def powers_of_e(p: int, q: int, count: int) -> list[float]:
    """e^(k·p/q) for k from −count to count, worked out in integers and so correctly rounded."""
    one = power = 1 << 128
    factor = sum(one * p**k // (q**k * factorial(k)) for k in range(40 + 4 * p))
    above, below = [1.0], []
    for _ in range(count):
        power = power * factor >> 128
        above.append(power / one)
        below.append(one / power)
    return below[::-1] + above


FINE = np.array(powers_of_e(1, 64, 2048))  # from e^−32 to e^32, in steps of 1/64
COARSE = np.array(powers_of_e(32, 1, 21))  # from e^−672 to e^672, in steps of 32
SIXTY_FOURTHS = 1.5 * 2**46  # adding this rounds to the nearest 1/64
FIRST = int(64 * SIXTY_FOURTHS) - 2048  # takes a rounded x to its place in FINE


def small_exp(x: float) -> float:
    """e^x = e^(k/64)·e^r for |x| ≤ 32: a table, and Taylor's series for the exact remainder r."""
    rounded = x + SIXTY_FOURTHS
    r = x - (rounded - SIXTY_FOURTHS)
    r2 = r * r
    series = (r + r2 * (1 / 2 + r * (1 / 6))) + r2 * r2 * (1 / 24 + r * (1 / 120) + r2 * (1 / 720))
    near = float(FINE[(int(64 * rounded) - FIRST) & 8191])  # the mask spares a test for k < 0
    return near + near * series


def exp(x: float) -> float:
    """e^x, within 1.5 ulp up to |x| = 32 and 3 beyond. Past 700 it is 0 or infinite."""
    if abs(x) <= 32:
        return small_exp(x)
    if abs(x) <= 700:
        k = int(x / 32)
        return float(COARSE[k + 21]) * small_exp(x - 32 * k)
    if x != x:
        return nan
    return inf if x > 0 else 0.0


def log(x: float) -> float:
    """ln x = k·ln 2 + 2·(s + s³/3 + s⁵/5 + …), where x = 2^k·(1 + s)/(1 − s)."""
    if not 0 < x < inf:
        return -inf if x == 0 else inf if x > 0 else nan
    near_one, k = frexp(x)
    if near_one < 0.7:
        near_one, k = 2 * near_one, k - 1
    s = (near_one - 1) / (near_one + 1)
    series = 0.0
    for odd in range(23, 1, -2):
        series = (series + 1 / odd) * (s * s)
    return k * 0.6931471805599453 + (2 * s + 2 * s * series)
