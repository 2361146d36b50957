"""Where numbers fall on a plot, and the ticks that say so."""

from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.run.defaults import round_down
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas

Range = tuple[float, float]
Ticks = list[tuple[float, str]]
GUTTER = 4  # cells for the ticks at the left, unless they need more


@dataclass(frozen=True)
class Axes:
    across: Range
    up: Range
    width: int
    height: int

    @property
    def cell(self) -> tuple[float, float]:
        """The size of one."""
        return length(self.across) / self.width, length(self.up) / self.height

    @np.errstate(over="ignore", invalid="ignore")
    def places(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Floats, Floats]:
        """In cells, from the top left corner."""
        columns = (np.atleast_1d(xs) - self.across[0]) / self.cell[0]
        rows = (self.up[1] - np.atleast_1d(ys)) / self.cell[1]
        return np.fmin(np.fmax(columns, -1e9), 1e9), np.fmin(np.fmax(rows, -1e9), 1e9)

    def cells(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Ints, Ints, Flags]:
        """Columns, rows, and which are on the page."""
        columns, rows = (np.floor(p).astype(np.int64) for p in self.places(xs, ys))
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        return columns, rows, inside

    def centre_of(self, column: float, row: float) -> tuple[float, float]:
        dx, dy = self.cell
        return self.across[0] + (column + 0.5) * dx, self.up[1] - (row + 0.5) * dy

    def grid(self, columns: int, rows: int) -> tuple[Floats, Floats]:
        """The middles of so many equal columns, and of rows from the top down."""
        xs = self.across[0] + (np.arange(columns) + 0.5) * length(self.across) / columns
        return xs, self.up[1] - (np.arange(rows) + 0.5) * length(self.up) / rows


def length(span: Range) -> float:
    return span[1] - span[0]


def around(values: ArrayLike, margin: float = 0.08) -> Range:
    """A range that holds them, even if they are all the same."""
    low, high = float(np.min(values)), float(np.max(values))
    size = max(abs(low), abs(high))
    room = margin * (high - low) if high - low > max(1e-12 * size, 1e-100) else max(size / 100, 1)
    return low - room, high + room


def stretched(span: Range, by: float) -> Range:
    extra = max(by - 1, 0) * length(span) / 2
    return span[0] - extra, span[1] + extra


def squared(across: Range, up: Range, area: Canvas) -> tuple[Range, Range]:
    """So that right angles look right, in cells that are twice as high as they are wide."""
    ratio = length(up) / (2 * area.height) / (length(across) / max(area.width - GUTTER, 1))
    return stretched(across, ratio), stretched(up, 1 / ratio)


def round_up(value: float) -> float:
    """The least of …, 0.1, 0.2, 0.5, 1, 2, 5, … that is not below `value`."""
    power = floor(log10(value))
    return next(r for k in (1, 2, 5, 10) if (r := float(f"{k}e{power}")) >= value * (1 - 1e-9))


def ticks(span: Range, most: float, least_gap: float = 0) -> Ticks:
    gap = max(round_up(length(span) / max(most, 2.5)), least_gap)
    if floor(span[1] / gap) <= ceil(span[0] / gap) and gap > least_gap:
        gap = round_down(length(span) / 2)
    size = max(abs(span[0]), abs(span[1]), gap)
    digits = max(floor(log10(size)) - floor(log10(gap)) + 1, 5 if size < 1e5 else 1)
    places = (k * gap for k in range(ceil(span[0] / gap), floor(span[1] / gap) + 1))
    return [(at, number(at, digits)) for at in places][:50]


def lay_out(
    box: Box,
    area: Canvas,
    across: Range,
    up: Range,
    names: tuple[str, str],
    across_ticks: Ticks | None = None,
    up_ticks: Ticks | None = None,
) -> tuple[Canvas, Axes]:
    """Put ticks at the area's left and in the box's bottom edge, and return the page between."""
    labels = ticks(up, area.height / 3) if up_ticks is None else up_ticks
    page = area.part(min(max([GUTTER, *(len(text) + 1 for _, text in labels)]), area.width // 3), 0)
    axes, gutter = Axes(across, up, page.width, page.height), page.x - area.x
    for at, text in labels:
        if len(text) < gutter:
            area.write(gutter - 1 - len(text), int(axes.cells(0, at)[1][0]), [(text, "dim")])

    edge = box.bottom.part(page.x - box.bottom.x, 0, page.width)
    name = edge.cut(names[0], edge.width // 2)
    edge.write_right(0, [(f" {name} ", "heading")], 1 if page.width > 8 else 0)
    free, end = 0, edge.width - edge.length(name) - 3
    for at, text in ticks(across, page.width / 9) if across_ticks is None else across_ticks:
        x = int(axes.cells(at, 0)[0][0]) - (len(text) + 1) // 2
        if free <= x <= end - len(text) - 2:
            free = edge.write(x, 0, [(f" {text} ", "dim")])
    if names[1]:
        edge = box.top
        name = edge.cut(names[1], edge.width // 3)
        box.top = edge.part(edge.write(1, 0, [(f" ↑ {name} ", "heading")]), 0)
    return page, axes
