"""The order of a shuffled pass, and e^x.

Saved experiments replay both, so they rest on no library and must never change.
Every product of integers is masked, since they wrap when compiled and grow when interpreted.
"""

from math import factorial, inf

from perceptron_lab.arrays import Ints

LOW_32, LOW_48 = 2**32 - 1, 2**48 - 1


def scramble(key: int) -> int:
    key = ((key ^ (key >> 16)) * 0x45D9F3B) & LOW_32
    key = ((key ^ (key >> 16)) * 0x45D9F3B) & LOW_32
    return key ^ (key >> 16)


def shuffle(order: Ints, seed: int, epoch: int) -> None:
    """Fill `order` by Fisher and Yates's method, from drand48's generator."""
    state = scramble((scramble(seed) + epoch + 1) & LOW_32) << 16
    for i in range(len(order)):
        state = (state * 0x5DEECE66D + 11) & LOW_48
        j = ((state >> 16) * (i + 1)) >> 32
        order[i] = order[j]
        order[j] = i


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


FINE, COARSE = powers_of_e(1, 64, 2048), powers_of_e(32, 1, 21)
SIXTY_FOURTHS = 1.5 * 2**46  # adding this rounds to the nearest 1/64
FIRST = int(64 * SIXTY_FOURTHS) - 2048


def fine(rounded: float) -> float:
    """e^(k/64), given k/64 + SIXTY_FOURTHS."""
    return FINE[int(64 * rounded) - FIRST]


def coarse(k: int) -> float:
    """e^(32·k)"""
    return COARSE[k + 21]


def small_exp(x: float) -> float:
    """e^x = e^(k/64)·e^r for |x| ≤ 32: a table, and Taylor's series for the exact remainder r."""
    rounded = x + SIXTY_FOURTHS
    r = x - (rounded - SIXTY_FOURTHS)
    r2 = r * r
    series = (r + r2 * (1 / 2 + r * (1 / 6))) + r2 * r2 * (1 / 24 + r * (1 / 120) + r2 * (1 / 720))
    near = fine(rounded)
    return near + near * series


def exp(x: float) -> float:
    """e^x, within 1.5 ulp up to |x| = 32 and 3 beyond. Past 700 it is 0 or infinite."""
    if abs(x) <= 32:
        return small_exp(x)
    if abs(x) <= 700:
        k = int(x / 32)
        return coarse(k) * small_exp(x - 32 * k)
    return inf if x > 0 else 0.0
