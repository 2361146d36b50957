"""What a view has to show. One renderer turns a scene into cells, and another into a figure.

Colours are named: an ink is what a mark is drawn in, and a tint is what fills an area.
A mark with a `meaning` goes in the legend.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import hypot
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.explain.symbols import Line
from perceptron_lab.views.fields import resampled
from perceptron_lab.views.spans import Span, Ticks, length

Place = tuple[float, float]
Stroke = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True, eq=False)
class Lines:
    """Straight lines from corner to corner. They may leave the page."""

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
    """An arrow from one place to another."""

    start: Place
    end: Place
    ink: str
    name: str = ""  # written at its head
    meaning: str = ""


@dataclass(frozen=True, eq=False)
class Points:
    """Points that all have one shape."""

    xs: ArrayLike
    ys: ArrayLike
    shape: str
    ink: str
    meaning: str = ""


class ClassStyle(NamedTuple):
    """How the examples of one class are shown. A shape of one character is that character."""

    shape: str
    ink: str
    meaning: str = ""
    brief: str = ""  # where there is little room


@dataclass(frozen=True, eq=False)
class Examples:
    """Rows of the data, each drawn in the style of its class."""

    xs: Floats
    ys: Floats
    classes: Ints  # each one's place in `styles`
    styles: Sequence[ClassStyle]
    wrong: Flags | None = None
    is_crowd: bool = False
    # A cell may straddle a boundary, so each example brings the tint of the side that it is on.
    tints: Sequence[str] = ()
    sides: Ints | None = None


@dataclass(frozen=True, eq=False)
class Ring:
    """A ring that singles out an example: this step's, or one that proves a verdict."""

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
        """Return each pixel's index in `tints`, when the rectangle has so many pixels."""
        values = resampled(self.values, rows, columns, self.is_smooth)
        return np.searchsorted(self.levels, values, side="right")


@dataclass(frozen=True, eq=False)
class Label:
    """Some words at a place."""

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
    """The range that an axis covers, with its name and its ticks."""

    span: Span
    name: str = ""
    ticks: Ticks | None = None  # None leaves them to the renderer


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot or diagram."""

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
    """All that a view shows."""

    panels: Sequence[Panel] = ()  # side by side
    text: Sequence[Line] = field(default_factory=list)  # in their place, if there are none
    caption: str = ""  # which moment it shows


def diagram(columns: int, rows: int, marks: Sequence[Mark], note: str = "") -> Panel:
    """Return a panel with no axes. Its coordinates count characters and lines from the top left."""
    return Panel(Axis((0, columns)), Axis((rows, 0)), marks, note=note, is_diagram=True)


def saying(words: str) -> Scene:
    """Return a scene that has nothing to show but the reason why."""
    return Scene(text=[[(words, "dim")]])


def segments(starts: ArrayLike, ends: ArrayLike) -> Floats:
    """Return a path of separate straight lines."""
    starts, ends = np.reshape(starts, (-1, 2)), np.reshape(ends, (-1, 2))
    pen_up = np.full(starts.shape, np.nan)
    return np.stack([starts, ends, pen_up], axis=1).reshape(-1, 2)


def arrow_end(
    start: Place, direction: Place, across: Span, up: Span, aspect: float, share: float
) -> Place | None:
    """Return where an arrow ends, if it is this share of the page's height long.

    `aspect` is the page's width over its height. A direction of no length gives None.
    """
    (x, y), (right, rise) = start, direction
    size = hypot(right / length(across) * aspect, rise / length(up))
    if not 1e-200 < size < np.inf:
        return None
    return x + right / size * share, y + rise / size * share
