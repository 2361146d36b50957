"""Thin lines are drawn in braille, which has 2×4 dots to a cell. Some fonts need a stand-in."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

BLANK = 0x2800  # a pattern's character is this, plus a bit for each of its dots
BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]], np.uint8)


def is_braille(chars: NDArray[np.uint32]) -> NDArray[np.bool_]:
    return np.asarray(chars >> 8 == BLANK >> 8)


def dots_of(pattern: int) -> list[tuple[int, int]]:
    """Return the column and row of each dot in a pattern."""
    return [(x, y) for y in range(4) for x in range(2) if pattern & int(BITS[y, x])]


def stand_in(pattern: int, ascii: bool) -> str:
    """Return the nearest of the half blocks that every font has, or of ASCII's strokes."""
    dots = dots_of(pattern)
    if not dots:
        return " "
    xs, ys = zip(*dots, strict=True)
    is_low = sum(ys) / len(ys) > 1.5
    rise = max(ys) - min(ys)
    is_full_height = rise == 3
    is_dotted = len(dots) == 1 or (len(dots) == 2 and is_full_height)
    is_upright = len(set(xs)) == 1
    if not ascii:
        if is_dotted:
            return "·"
        if is_upright:
            return "▐" if xs[0] else "▌"
        if is_full_height:
            return "█"
        return "▄" if is_low else "▀"

    if is_dotted:
        return "." if is_low else "'"
    slant = sum((x - sum(xs) / len(xs)) * y for x, y in dots)
    if rise >= 2 and slant:
        return "\\" if slant > 0 else "/"
    if is_upright or is_full_height:
        return "|"
    return "_" if min(ys) == 3 else "-"


@cache
def stand_ins(ascii: bool) -> NDArray[np.uint32]:
    """Return a table of the stand-in for each of the 256 patterns."""
    return np.array([ord(stand_in(pattern, ascii)) for pattern in range(256)], np.uint32)
