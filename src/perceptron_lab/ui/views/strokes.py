"""Lines, as dots on a page."""

import numpy as np
from numpy.typing import NDArray

from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.ui.cells.braille import BITS, BLANK, is_braille
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.palette import INK
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.views.scene import Stroke

Patterns = NDArray[np.uint8]  # of braille, for each cell
DASHES = {"dotted": (3, 1), "dashed": (6, 4)}  # a period, and how many of its dots are drawn
MOST_DOTS = 40_000  # in one path. More would only be drawn over one another.


@np.errstate(divide="ignore", invalid="ignore")
def dots_along(starts: Floats, ends: Floats, size: Floats) -> tuple[Ints, Flags]:
    """Return the (column, row) of each dot of these straight lines, and whether its line is steep.

    Each line is cut to a page of this size, and has one dot for each step of its longer side.
    """
    # Liang–Barsky clipping: how far along each line, from 0 to 1, it enters and leaves the page.
    along = ends - starts
    crossings = np.stack([-starts / along, (size - starts) / along])
    enter = np.clip(np.fmax(np.fmax.reduce(crossings.min(0), 1), 0), 0, 1)
    leave = np.clip(np.fmin(np.fmin.reduce(crossings.max(0), 1), 1), 0, 1)
    first = np.floor(starts + along * enter[:, None])
    extent = np.floor(starts + along * leave[:, None]) - first

    counts = np.where(leave >= enter, np.abs(extent).max(1, initial=0) + 1, 0).astype(np.int64)
    counts[counts[::-1].cumsum()[::-1] > MOST_DOTS] = 0  # the oldest lines go first
    line = np.repeat(np.arange(len(counts)), counts)  # that each dot belongs to
    place_in_line = np.arange(len(line)) - (counts.cumsum() - counts)[line]
    share = place_in_line / np.maximum(counts[line] - 1, 1)
    dots = np.floor(first[line] + extent[line] * share[:, None] + 0.5).astype(np.int64)
    is_steep = np.abs(along[:, 1]) > np.abs(along[:, 0])
    return dots, is_steep[line]


def patterns_of(axes: Axes, path: Floats, stroke: Stroke = "solid", width: int = 1) -> Patterns:
    """Return each cell's braille pattern for a path. A cell has 2×4 dots."""
    is_drawn = ~np.isnan(path[:, 0]) & ~np.isnan(path[:, 1])
    joined = is_drawn[:-1] & is_drawn[1:]
    places = np.column_stack(axes.places(*path.T)) * (2, 4)
    size = np.array([2 * axes.width, 4 * axes.height])
    dots, is_steep = dots_along(places[:-1][joined], places[1:][joined], size)
    if stroke != "solid":
        period, drawn = DASHES[stroke]
        moves = np.diff(dots, axis=0, prepend=dots[:1]).any(axis=1)
        kept = moves.cumsum() % period < drawn
        dots, is_steep = dots[kept], is_steep[kept]
    if width > 1:
        beside = np.column_stack([is_steep, ~is_steep]).astype(np.int64)
        dots = np.concatenate([dots, dots - beside, dots + beside][:width])
    columns, rows = dots[((dots >= 0) & (dots < size)).all(axis=1)].T
    patterns = np.zeros((axes.height, axes.width), np.uint8)
    np.bitwise_or.at(patterns, (rows // 4, columns // 2), BITS[rows % 4, columns % 2])
    return patterns


def draw_patterns(page: Canvas, patterns: Patterns, ink: str, merges: bool = False) -> None:
    """Put braille on a page.

    A cell has one ink, so a line hides others there unless it `merges`.
    """
    drawn = patterns > 0
    old = page.chars[drawn]
    shares = is_braille(old) & (page.inks[drawn] != INK["faint"]) if merges else False
    page.chars[drawn] = np.where(shares, old, BLANK) | patterns[drawn]
    page.inks[drawn] = INK[ink]
