"""The order of a shuffled pass.

Saved experiments replay it, so it rests on no library and must never change.
Every product of integers is masked, since they wrap when compiled and grow when interpreted.
"""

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
