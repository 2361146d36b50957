"""The words on a plot: names beside its lines, remarks in its corners, and the legend."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Flags
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.ui.cells.braille import is_braille
from perceptron_lab.ui.cells.canvas import Box
from perceptron_lab.ui.cells.lettering import shortened, width_of
from perceptron_lab.ui.cells.palette import INK
from perceptron_lab.ui.views.marks import Entry, Painter

MOST_ENTRIES, LONGEST_MEANING = 14, 24  # in a legend
POINT_COST = 10  # hiding a point or a word is this much worse than hiding a piece of line


def crowding(busy: np.ndarray, width: int) -> np.ndarray:
    """For each cell, return the sum of `busy` over a run of this width that begins there."""
    sums = np.zeros((len(busy), busy.shape[1] + 1), np.int64)
    np.cumsum(busy, axis=1, out=sums[:, 1:])
    return sums[:, width:] - sums[:, :-width]


def busy_cells(painter: Painter) -> Flags:
    """Return the cells that words should leave alone."""
    page = painter.page
    is_faint = (page.inks == INK["contour"]) | (page.inks == INK["faint"])
    return np.asarray(painter.taken | (is_braille(page.chars) & ~is_faint))


def places_beside(line: Flags, width: int) -> Flags:
    """Return where words of this width can begin, so as to touch a line from any side."""
    height, page_width = line.shape
    beside = np.zeros((height, page_width - width + 1), bool)
    beside[:, 1:] = line[:, :-width]  # on its right
    beside[:, :-1] |= line[:, width:]  # on its left
    middles = line[:, width // 2 :][:, : beside.shape[1]]
    beside[1:] |= middles[:-1]  # under it
    beside[:-1] |= middles[1:]  # over it
    return beside


def near_other_lines(painter: Painter, line: Flags) -> Flags:
    """Return the cells in which a name could be taken for that of another line."""
    others = np.zeros_like(line)
    for _, cells in painter.tags:
        others |= cells & ~line & is_braille(painter.page.chars)
    near = others.copy()
    near[:, 1:] |= others[:, :-1]
    near[:, :-1] |= others[:, 1:]
    return near


def tag_lines(painter: Painter) -> None:
    """Write each line's name beside it, where there is a gap. Those named leave the legend."""
    page = painter.page
    for turn, (entry, cells) in enumerate(painter.tags):
        _, ink = entry.sample
        width = page.length(entry.meaning) + 2
        visible = cells & (page.inks == INK[ink])  # it may lie beneath another line
        if width >= page.width or not visible.any():
            continue
        avoided = busy_cells(painter) | near_other_lines(painter, visible)
        rows, columns = np.nonzero(places_beside(visible, width) & (crowding(avoided, width) == 0))
        if len(rows):
            k = -1 if turn % 2 else 0  # from the top and the bottom in turn
            painter.write(int(columns[k]), int(rows[k]), [(f" {entry.meaning} ", ink)])
            painter.entries.remove(entry)


class Placing(NamedTuple):
    """One way to write a remark. The least of these is the best."""

    cost: int  # of what it would hide
    minus_width: int
    rank: int  # of its row, counting in from the top and bottom edges
    minus_x: int
    words: str


def write_in_corner(painter: Painter, text: str, ink: str, is_note: bool = False) -> None:
    """Write at one side, where that hides the least. In a crowd, the text ends at its colon.

    A note keeps to the bottom row or the top one.
    """
    page = painter.page
    costs = busy_cells(painter) + POINT_COST * painter.taken
    rows = sorted(range(page.height), key=lambda y: min(y, page.height - 1 - y))
    if is_note:
        rows = sorted(rows[:2], reverse=True)
    placings = []
    for words in f" {text} ", f" {text.split(':')[0]} ":
        width = min(page.length(words), page.width)
        for x in page.width - width, 0:
            hidden = costs[:, x : x + width].sum(axis=1).tolist()
            placings += [Placing(hidden[y], -width, rank, -x, words) for rank, y in enumerate(rows)]
    best = min(placings)
    painter.write(-best.minus_x, rows[best.rank], [(best.words, ink)])


def write_legend(box: Box, entries: list[Entry], caption: str) -> None:
    """Write as much of the legend as fits in the top edge."""
    box.label(box.top, legend_of(tuple(entries), caption, box.top.width - 3, box.top.ascii))


@lru_cache(maxsize=256)
def legend_of(entries: tuple[Entry, ...], caption: str, width: int, ascii: bool) -> Line:
    """Return the fullest legend that fits. Entries are shortened, or dropped from the end."""

    def line_of(count: int, is_brief: bool, gap: str) -> Line:
        line: Line = [(caption, "text")] if caption else []
        for (sample, ink), meaning, brief in entries[:count]:
            words = brief if is_brief and brief else shortened(meaning, LONGEST_MEANING, ascii)
            line += [(gap + sample if line else sample, ink), (f" {words}", "dim")]
        return line

    most = min(len(entries), MOST_ENTRIES)
    named = sum(1 for entry in entries if entry.brief)
    # Classes keep their full names if those fit, even though other entries must go.
    choices = [(count, False) for count in range(most, named, -1)]
    choices += [(count, is_brief) for count in range(most, -1, -1) for is_brief in (False, True)]
    lines = (line_of(count, is_brief, gap) for count, is_brief in choices for gap in ("  ", " "))
    fitting = (line for line in lines if width_of(plain(line), ascii) <= width)
    return next(fitting, [(caption.split(",")[0], "text")])
