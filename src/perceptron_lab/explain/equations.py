"""Equations laid out to fit a width, with as many digits as there is room for."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from perceptron_lab.explain.symbols import Line

USUAL_DIGITS = 6
FEWEST_DIGITS = 3
# A network's working has thousands of lines, so only a few are made before the first is shown.
LINES_ALIGNED = 64


class Room(NamedTuple):
    """How wide a line may be, and how many digits its numbers may have."""

    width: int
    digits: int = USUAL_DIGITS


def digits_to_try(room: Room, fewest: int = FEWEST_DIGITS) -> range:
    """The most come first. A user who asks for more than usual gets them all."""
    most = room.digits
    return range(most, (fewest if fewest <= most <= USUAL_DIGITS else most) - 1, -1)


Wording = Callable[[int], str]  # makes a line's text, given the number of digits to show


def fitted_text(room: Room, *wordings: Wording) -> str:
    """Return the first wording that fits, or else the last with the fewest digits."""
    for wording in wordings:
        for digits in digits_to_try(room):
            text = wording(digits)
            if len(text) <= room.width:
                return text
    return text


def equation(text: str) -> Line:
    """Ink a = b = c, so that its last side stands out."""
    working, sign, result = text.rpartition(" = ")
    return [(working + sign, "dim"), (result, "text")]


def fitted_equation(room: Room, *wordings: Wording) -> Line:
    return equation(fitted_text(room, *wordings))


class Change(NamedTuple):
    """The parts of the line `name ← left right = new`."""

    name: str
    left: str
    right: str  # the last term, with its + or −; empty if the formula is no sum
    new: str
    has_moved: bool = False  # true even if the change is too small for these digits
    is_fixed: bool = False  # then `left` and `new` are both its value


class ChangeTable:
    """Changes with their parts in columns. Only the first few are read until lines are wanted."""

    def __init__(self, changes: Iterator[Change]) -> None:
        self.rows = list(islice(changes, LINES_ALIGNED))
        self.later = changes
        names, lefts, rights, news, *_ = zip(*self.rows or [Change("", "", "", "")], strict=True)
        self.widths = [max(map(len, column)) for column in (names, lefts, rights, news)]

    @property
    def width(self) -> int:
        """The length of its first lines."""
        name, left, right, new = self.widths
        return name + len(" ← ") + left + (1 + right if right else 0) + len(" = ") + new

    def lines(self) -> Iterator[Line]:
        table = self
        while table.rows:
            yield from table.first_lines()
            if len(table.rows) < LINES_ALIGNED:
                break
            table = ChangeTable(table.later)

    def first_lines(self) -> Iterator[Line]:
        name_width, left_width, right_width, new_width = self.widths
        for name, left, right, new, has_moved, is_fixed in self.rows:
            if is_fixed:
                yield [(f"{name.ljust(name_width)} = {left.rjust(left_width)}, fixed", "dim")]
                continue
            if right_width:
                formula = f"{left.rjust(left_width)} {right.ljust(right_width)}"
            else:
                formula = left.ljust(left_width)
            yield [
                (f"{name.ljust(name_width)} ← {formula} = ", "text" if has_moved else "dim"),
                (new.rjust(new_width), "changed" if has_moved else "dim"),
            ]


def fitted_table(
    room: Room, changes: Callable[[int], Iterator[Change]], fewest: int = FEWEST_DIGITS
) -> ChangeTable:
    """Return the changes with as many digits as fit, or else with the fewest."""
    for digits in digits_to_try(room, fewest):
        table = ChangeTable(changes(digits))
        if table.width <= room.width:
            break
    return table
