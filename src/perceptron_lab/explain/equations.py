"""Equations laid out to fit a width, with as many digits as there is room for."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import (
    Line,
    factor,
    plain,
)
from perceptron_lab.text import number

MOST_TERMS = 40  # of a sum, before the rest are left out
Block = Callable[[int], Iterator[Line]]  # lines, given the number of digits to show


class Change(NamedTuple):
    """name ← left right = new, where `right` begins with its + or −. A fixed weight has neither."""

    name: str
    left: str
    right: str
    old: float
    new: float


class Room(NamedTuple):
    width: int
    digits: int = 6  # at most; more than six were asked for, and so are never cut down


def first_fit(room: Room, block: Block, fewest_digits: int) -> Iterator[Line] | None:
    """With as many digits as fit the width. Only its first lines are tried."""
    fewest = room.digits if room.digits > 6 else min(fewest_digits, room.digits)
    for digits in range(room.digits, fewest - 1, -1):
        tried = list(islice(lines := block(digits), 8))
        if all(len(plain(line)) <= room.width for line in tried):
            return chain(tried, lines)
    return None


def fitted(room: Room, *blocks: Block) -> Iterator[Line]:
    """The first block that fits the width, or else the last at its narrowest."""
    for block in blocks:
        if lines := first_fit(room, block, 3):
            return lines
    return blocks[-1](room.digits if room.digits > 6 else 3)


def equation(*sides: str) -> Iterator[Line]:
    yield [(" = ".join(sides[:-1]) + " = ", "dim"), (sides[-1], "text")]


def products(a: Floats, b: Floats, digits: int) -> str:
    pairs = zip(a[:MOST_TERMS].tolist(), b[:MOST_TERMS].tolist(), strict=True)
    terms = [f"{factor(p, digits)}·{factor(q, digits)}" for p, q in pairs]
    return " + ".join([*terms, "…"] if len(a) > MOST_TERMS else terms)


def changes(rows: Iterator[Change], digits: int) -> Iterator[Line]:
    """In columns. A change too small for these digits is still inked as a change."""
    while group := list(islice(rows, 64)):
        texts = [
            (row.name, row.left or number(row.old, digits), row.right, number(row.new, digits))
            for row in group
        ]
        a, b, c, d = (max(map(len, column)) for column in zip(*texts, strict=True))
        for (name, left, right, new), row in zip(texts, group, strict=True):
            if not row.left:
                yield [(f"{name:<{a}} = {left:>{b}}, fixed", "dim")]
                continue
            moved, sides = row.old != row.new, f"{left:>{b}} {right:<{c}}" if c else f"{left:<{b}}"
            yield [
                (f"{name:<{a}} ← {sides} = ", "text" if moved else "dim"),
                (f"{new:>{d}}", "changed" if moved else "dim"),
            ]
