"""Where numbers fall on a plot, and the ticks that say so."""

from dataclasses import dataclass
from math import floor

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.ui.cells.canvas import Box, Canvas
from perceptron_lab.views.scene import Axis
from perceptron_lab.views.spans import Span, length, ticks
from perceptron_lab.views.subject import GUTTER

FAR = 1e9  # cells. A place further off the page is brought in to this, so that it fits an integer.


@dataclass(frozen=True)
class Axes:
    """The spans of data that a page shows, and its size in cells."""

    across: Span
    up: Span
    width: int
    height: int

    @property
    def cell(self) -> tuple[float, float]:
        """The width and height of one cell, in the data's units."""
        return length(self.across) / self.width, length(self.up) / self.height

    @np.errstate(over="ignore", invalid="ignore")
    def places(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Floats, Floats]:
        """Return where these points fall, counted in cells from the top left corner."""
        columns = (np.atleast_1d(xs) - self.across[0]) / self.cell[0]
        rows = (self.up[1] - np.atleast_1d(ys)) / self.cell[1]
        return np.fmin(np.fmax(columns, -FAR), FAR), np.fmin(np.fmax(rows, -FAR), FAR)

    def cells(self, xs: ArrayLike, ys: ArrayLike) -> tuple[Ints, Ints, Flags]:
        """Return the columns and rows of these points, and which of them are on the page."""
        columns, rows = (np.floor(p).astype(np.int64) for p in self.places(xs, ys))
        inside = (columns >= 0) & (columns < self.width) & (rows >= 0) & (rows < self.height)
        return columns, rows, inside

    def cell_of(self, x: float, y: float) -> tuple[int, int]:
        """Return the column and row of one place, which may be off the page."""
        dx, dy = self.cell
        column, row = (float(x) - self.across[0]) / dx, (self.up[1] - float(y)) / dy
        return floor(min(FAR, max(-FAR, column))), floor(min(FAR, max(-FAR, row)))

    def centre_of(self, column: float, row: float) -> tuple[float, float]:
        dx, dy = self.cell
        return self.across[0] + (column + 0.5) * dx, self.up[1] - (row + 0.5) * dy


def lay_out(box: Box, area: Canvas, across: Axis, up: Axis) -> tuple[Canvas, Axes]:
    """Put ticks at the area's left and in the box's bottom edge, and return the page between."""
    labels = ticks(up.span, area.height / 3) if up.ticks is None else up.ticks
    gutter = min(max([GUTTER, *(area.length(text) + 1 for _, text in labels)]), area.width // 3)
    page = area.part(gutter, 0)
    axes = Axes(across.span, up.span, page.width, page.height)
    for at, text in labels:
        _, y = axes.cell_of(across.span[0], at)
        if area.length(text) < gutter:
            area.write(gutter - 1 - area.length(text), y, [(text, "dim")])
    label_bottom(box.bottom.part(page.x - box.bottom.x, 0, page.width), axes, across)
    if up.name:
        name = box.top.cut(up.name, box.top.width // 3)
        end = box.top.write(1, 0, [(f" ↑ {name} ", "heading")])
        box.top = box.top.part(end, 0)
    return page, axes


def label_bottom(edge: Canvas, axes: Axes, across: Axis) -> None:
    """Write the axis's name at the right, and as many of its ticks as keep clear of each other."""
    name = edge.cut(across.name, edge.width // 2)
    edge.write_right(0, [(f" {name} ", "heading")], 1 if axes.width > 8 else 0)
    first_free = 0
    name_start = edge.width - edge.length(name) - 3
    for at, text in ticks(across.span, axes.width / 9) if across.ticks is None else across.ticks:
        column, _ = axes.cell_of(at, axes.up[0])
        x = column - (edge.length(text) + 1) // 2
        if first_free <= x <= name_start - edge.length(text) - 2:
            first_free = edge.write(x, 0, [(f" {text} ", "dim")])
