"""Thin lines are drawn in braille, which has 2×4 dots to a cell. Some fonts need a stand-in."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

BLANK = 0x2800  # a pattern's character is this, plus a bit for each of its dots
BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)


def is_braille(chars: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return np.asarray(chars >> 8 == BLANK >> 8)


def dots_of(pattern: int) -> list[tuple[int, int]]:
    """The column and row of each."""
    return [(x, y) for y in range(4) for x in range(2) if pattern & int(BITS[y, x])]


def stand_in(pattern: int, ascii: bool) -> str:
    """The nearest of the half blocks that every font has, or of ASCII's strokes."""
    if not (dots := dots_of(pattern)):
        return " "
    xs, ys = zip(*dots, strict=True)
    low, tall = sum(ys) / len(ys) > 1.5, max(ys) - min(ys)
    if len(dots) == 1 or (len(dots) == 2 and tall == 3):
        return "·" if not ascii else "." if low else "'"
    if len(set(xs)) == 1:
        return "|" if ascii else "▌▐"[xs[0]]
    if not ascii:
        return "█" if tall == 3 else "▄" if low else "▀"
    slant = sum((x - sum(xs) / len(xs)) * y for x, y in dots)
    if tall >= 2 and slant:
        return "\\" if slant > 0 else "/"
    return "|" if tall == 3 else "_" if min(ys) == 3 else "-"


@cache
def stand_ins(ascii: bool) -> NDArray[np.uint32]:
    """For each pattern."""
    return np.array([ord(stand_in(pattern, ascii)) for pattern in range(256)], np.uint32)
