"""What a view has to show. One renderer turns a scene into cells, and another into a figure.

Colours are named: an ink is what a mark is drawn in, and a tint is what fills an area.
A mark with a `meaning` goes in the legend.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.explain.symbols import Line
from perceptron_lab.views.fields import resampled
from perceptron_lab.views.spans import Span, Ticks

Place = tuple[float, float]
Stroke = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True, eq=False)
class Lines:
    path: Floats  # a row for each corner, as (x, y). A row of NaN lifts the pen.
    ink: str
    stroke: Stroke = "solid"
    meaning: str = ""
    width: int = 1  # up to 3
    is_tagged: bool = False  # its meaning is best written beside it


@dataclass(frozen=True, eq=False)
class Curve:
    """The graph of a function, which stays on the page."""

    xs: Floats
    ys: Floats
    ink: str
    stroke: Stroke = "solid"
    meaning: str = ""


@dataclass(frozen=True, eq=False)
class Arrow:
    start: Place
    end: Place
    ink: str
    name: str = ""  # written at its head
    meaning: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    xs: ArrayLike
    ys: ArrayLike
    shape: str
    ink: str
    meaning: str = ""


class Kind(NamedTuple):
    """How the examples of one class are shown. A shape of one character is that character."""

    shape: str
    ink: str
    meaning: str = ""
    brief: str = ""  # where there is little room


@dataclass(frozen=True, eq=False)
class Examples:
    xs: Floats
    ys: Floats
    classes: Ints  # each one's place in `kinds`
    kinds: Sequence[Kind]
    wrong: Flags | None = None
    is_crowd: bool = False
    # A cell may straddle a boundary, so each example brings the tint of the side that it is on.
    tints: Sequence[str] = ()
    sides: Ints | None = None


@dataclass(frozen=True, eq=False)
class Ring:
    """Singles out an example."""

    place: Place
    role: Literal["current", "witness"]


@dataclass(frozen=True, eq=False)
class Shading:
    """A field of values over a rectangle. Each level that a value reaches gives the next tint."""

    values: Floats  # from the top left corner to the bottom right
    across: Span
    up: Span
    levels: Sequence[float]
    tints: Sequence[str]  # one more than the levels; "" leaves what is beneath
    meaning: str = ""  # of the last tint
    is_smooth: bool = True  # or else each value is a pixel

    def bands(self, rows: int, columns: int) -> Ints:
        """The place among the tints of each pixel, when the rectangle has so many."""
        values = resampled(self.values, rows, columns, self.is_smooth)
        return np.searchsorted(self.levels, values, side="right")


@dataclass(frozen=True, eq=False)
class Label:
    place: Place
    words: Line
    align: Literal["left", "centre", "right"] = "left"


@dataclass(frozen=True, eq=False)
class Card:
    """The body of a unit in a diagram."""

    across: Span
    up: Span
    tint: str
    unit: int | None = None  # which a click on it chooses


Mark = Lines | Curve | Arrow | Points | Examples | Ring | Shading | Label | Card


class Axis(NamedTuple):
    span: Span
    name: str = ""
    ticks: Ticks | None = None  # None leaves them to the renderer


@dataclass(frozen=True, eq=False)
class Panel:
    across: Axis
    up: Axis
    marks: Sequence[Mark]  # later ones lie on top
    remark: str = ""  # why something that one would expect is not there
    note: str = ""  # how to read it
    text: Sequence[Line] = ()  # stands above it
    is_diagram: bool = False  # it has no axes, and its coordinates count characters and lines
    takes_points: bool = False  # a place on it is all that a new row needs


@dataclass(frozen=True, eq=False)
class Scene:
    panels: Sequence[Panel] = ()  # side by side
    text: Sequence[Line] = field(default_factory=list)  # in their place, if there are none
    caption: str = ""  # which moment it shows


def diagram(columns: int, rows: int, marks: Sequence[Mark], note: str = "") -> Panel:
    return Panel(Axis((0, columns)), Axis((rows, 0)), marks, note=note, is_diagram=True)


def saying(words: str) -> Scene:
    """A scene with nothing to show but the reason."""
    return Scene(text=[[(words, "dim")]])


def segments(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """A path of separate straight lines."""
    first = np.reshape(starts, (-1, 2))
    return np.stack([first, np.reshape(ends, (-1, 2)), np.full(first.shape, np.nan)], 1).reshape(
        -1, 2
    )
