"""Points, lines and shading on a page of a plot."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.canvas import Canvas
from perceptron_lab.ui.palette import INK
from perceptron_lab.ui.views.axes import Axes

# name: its glyph in Unicode and in ASCII, and its ink
MARKS = {
    "positive": ("●#", "positive"),
    "negative": ("○o", "negative"),
    "both": ("◐@", "vector"),
    "positives": ("•#", "positive"),
    "negatives": ("◦o", "negative"),
    "point": ("●o", "positive"),
    "points": ("•o", "positive"),
    "residual": ("│|", "faint"),
    "origin": ("++", "faint"),
    "now": ("▞*", "line"),
    "before": ("·'", "dim"),
    "layer": ("·'", "vector"),
    "goal": ("•+", "right"),
    "margin": ("·'", "right"),
    "pinned": ("▪%", "pinned"),
    "side": ("░.", "positive"),
    "was": ("◌?", "dim"),
    "start": ("○o", "text"),
    "here": ("●@", "changed"),
    "minimum": ("◆X", "right"),
    "cursor": ("┼+", "key"),
}
QUADRANTS = np.array([ord(c) for c in " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"], np.uint32)


def legend(canvas: Canvas, **entries: str) -> Line:
    """Each mark that has a meaning, with that meaning."""
    line: Line = []
    for name, meaning in entries.items():
        if meaning:
            glyphs, ink = MARKS[name]
            line += [("  " * bool(line) + glyphs[canvas.ascii], ink), (f" {meaning}", "dim")]
    return line


def stamp(page: Canvas, where: Any, name: str, ink: str = "") -> None:
    """`where` is any index of the page's rows and columns."""
    glyphs, usual = MARKS[name]
    page.chars[where], page.inks[where] = ord(glyphs[page.ascii]), INK[ink or usual]


def scatter(
    page: Canvas, axes: Axes, xs: ArrayLike, ys: ArrayLike, name: str, ink: str = ""
) -> None:
    columns, rows, inside = axes.cells(xs, ys)
    stamp(page, (rows[inside], columns[inside]), name, ink)


def bracket(page: Canvas, axes: Axes, x: float, y: float, pair: str, ink: str) -> None:
    (column,), (row,), (inside,) = axes.cells(x, y)
    for side, text in zip((-1, 1), pair, strict=True):
        if inside:
            page.write(column + side, row, [(text, ink)])


def occupied(axes: Axes, xs: ArrayLike, ys: ArrayLike) -> Flags:
    columns, rows, inside = axes.cells(xs, ys)
    found = np.zeros((axes.height, axes.width), bool)
    found[rows[inside], columns[inside]] = True
    return found


def crossings(field: Floats) -> Flags:
    """Where a field changes sign: of each such pair of neighbours, the one nearer to zero."""
    found, above, size = np.zeros(field.shape, bool), field >= 0, np.abs(field)
    for a, b in (np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:]):
        change, nearer = above[a] != above[b], size[a] <= size[b] * (1 + 1e-9)
        found[a] |= change & nearer
        found[b] |= change & ~nearer
    return found


def solid(page: Canvas, dots: Flags, ink: str = "line", in_ascii: str = "*") -> None:
    """Two dots to a cell, each way."""
    codes = dots[::2, ::2] + 2 * dots[::2, 1::2] + 4 * dots[1::2, ::2] + 8 * dots[1::2, 1::2]
    drawn = codes > 0
    page.chars[drawn] = ord(in_ascii) if page.ascii else QUADRANTS[codes[drawn]]
    page.inks[drawn] = INK[ink]


def strokes(shape: tuple[int, int], starts: Floats, ends: Floats) -> Flags:
    """Straight lines between places, each given as (column, row), and cut to the page."""
    size, along = np.array(shape[::-1]), ends - starts
    with np.errstate(divide="ignore", invalid="ignore"):
        walls = np.stack([-starts / along, (size - starts) / along])
    enter, leave = np.fmax.reduce(walls.min(0), 1), np.fmin.reduce(walls.max(0), 1)
    enter, leave = np.clip(np.fmax(enter, 0), 0, 1), np.clip(np.fmin(leave, 1), 0, 1)
    counts = np.ceil(np.abs(along).max(1, initial=0) * np.maximum(leave - enter, 0)).astype(int) + 1
    k = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(k)) - (counts.cumsum() - counts)[k]) / np.maximum(counts[k] - 1, 1)
    dots = np.floor(starts[k] + along[k] * (enter[k] + share * (leave - enter)[k])[:, None])
    columns, rows = dots[((dots >= 0) & (dots < size)).all(1)].astype(int).T
    found = np.zeros(shape, bool)
    found[rows, columns] = True
    return found


def enlarged(field: Floats, rows: int, columns: int) -> Floats:
    """A field on a finer grid, by linear interpolation. It is exact for a plane."""
    field = np.fmin(np.fmax(field, -1e150), 1e150)
    if field.shape == (rows, columns):
        return field
    return blend(field.shape[0], rows) @ field @ blend(field.shape[1], columns).T


@lru_cache(maxsize=128)
def blend(coarse: int, fine: int) -> Floats:
    at = (np.arange(fine) + 0.5) * coarse / fine - 0.5
    low = np.clip(np.floor(at), 0, coarse - 2).astype(int)
    matrix = np.zeros((fine, coarse))
    matrix[np.arange(fine), low], matrix[np.arange(fine), low + 1] = 1 - (at - low), at - low
    return matrix
