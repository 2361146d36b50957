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
RHYTHMS = {"dotted": (3, 1), "dashed": (6, 4)}  # of so many dots, so many are drawn
MOST_DOTS = 40_000  # in one path. More would only be drawn over one another.


@np.errstate(divide="ignore", invalid="ignore")
def dots_along(starts: Floats, ends: Floats, size: Floats) -> tuple[Ints, Flags]:
    """The (column, row) of each dot of these straight lines, and whether its line is steep.

    Each line is cut to a page of this size, and has one dot for each step of its longer side.
    """
    along = ends - starts
    walls = np.stack([-starts / along, (size - starts) / along])
    enter, leave = np.fmax.reduce(walls.min(0), 1), np.fmin.reduce(walls.max(0), 1)
    enter, leave = np.clip(np.fmax(enter, 0), 0, 1), np.clip(np.fmin(leave, 1), 0, 1)
    first = np.floor(starts + along * enter[:, None])
    cut = np.floor(starts + along * leave[:, None]) - first
    counts = np.where(leave >= enter, np.abs(cut).max(1, initial=0) + 1, 0).astype(np.int64)
    counts[counts[::-1].cumsum()[::-1] > MOST_DOTS] = 0
    k = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(k)) - (counts.cumsum() - counts)[k]) / np.maximum(counts[k] - 1, 1)
    dots = np.floor(first[k] + cut[k] * share[:, None] + 0.5).astype(np.int64)
    return dots, (np.abs(along[:, 1]) > np.abs(along[:, 0]))[k]


def patterns_of(axes: Axes, path: Floats, stroke: Stroke = "solid", width: int = 1) -> Patterns:
    is_drawn = ~np.isnan(path[:, 0]) & ~np.isnan(path[:, 1])
    joined = is_drawn[:-1] & is_drawn[1:]
    places = np.column_stack(axes.places(*path.T)) * (2, 4)
    size = np.array([2 * axes.width, 4 * axes.height])
    dots, is_steep = dots_along(places[:-1][joined], places[1:][joined], size)
    if stroke != "solid":
        period, drawn = RHYTHMS[stroke]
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
    """A cell has one ink, so a line hides what else is in its cells, unless it `merges`."""
    drawn = patterns > 0
    old = page.chars[drawn]
    shares = is_braille(old) & (page.inks[drawn] != INK["faint"]) if merges else False
    page.chars[drawn] = np.where(shares, old, BLANK) | patterns[drawn]
    page.inks[drawn] = INK[ink]
