"""Equations laid out to fit a width, with as many digits as there is room for."""

from collections.abc import Callable, Iterator
from itertools import islice

from perceptron_lab.arrays import Floats
from perceptron_lab.explain.symbols import (
    Line,
    factor,
    plain,
)
from perceptron_lab.text import number

Block = Callable[[int], Iterator[Line]]  # lines, given the number of digits to show
Assignment = tuple[str, float, str, float]  # name ← old + change = new


def fits(lines: Iterator[Line], width: int) -> bool:
    return all(len(plain(line)) <= width for line in islice(lines, 8))


def fitted(width: int, *blocks: Block) -> Iterator[Line]:
    """The first block that fits the width, with as many digits as do."""
    for block in blocks:
        for digits in (6, 5, 4, 3):
            if fits(block(digits), width):
                return block(digits)
    return blocks[-1](3)


def equation(*sides: str) -> Iterator[Line]:
    yield [(" = ".join(sides[:-1]) + " = ", "dim"), (sides[-1], "text")]


def products(a: Floats, b: Floats, digits: int) -> str:
    pairs = zip(a[:40].tolist(), b[:40].tolist(), strict=True)
    terms = [f"{factor(p, digits)}·{factor(q, digits)}" for p, q in pairs]
    return " + ".join(terms + ["…"] * (len(a) > 40))


def assignments(rows: Iterator[Assignment], digits: int) -> Iterator[Line]:
    """In columns. A change too small for these digits is still inked as a change."""
    while group := list(islice(rows, 64)):
        texts = [(n, number(old, digits), by, number(new, digits)) for n, old, by, new in group]
        a, b, c, d = (max(map(len, column)) for column in zip(*texts, strict=True))
        for (name, old, change, new), (_, before, _, after) in zip(texts, group, strict=True):
            if not change:
                yield [(f"{name:<{a}} = {old:>{b}}, fixed", "dim")]
                continue
            moved = before != after
            yield [
                (f"{name:<{a}} ← {old:>{b}} + {change:<{c}} = ", "text" if moved else "dim"),
                (f"{new:>{d}}", "changed" if moved else "dim"),
            ]
