"""The words on a plot: names beside its lines, remarks in its corners, and the legend."""

from functools import lru_cache

import numpy as np

from perceptron_lab.arrays import Flags
from perceptron_lab.explain.symbols import Line, plain
from perceptron_lab.ui.cells.braille import is_braille
from perceptron_lab.ui.cells.canvas import Box
from perceptron_lab.ui.cells.lettering import shortened, spelt
from perceptron_lab.ui.cells.palette import INK
from perceptron_lab.ui.views.marks import Entry, Painter

MOST_ENTRIES, LONGEST_MEANING = 14, 24  # in a legend


def crowding(busy: np.ndarray, width: int) -> np.ndarray:
    """For each cell, the sum of `busy` over a run of this width that begins there."""
    sums = np.zeros((len(busy), busy.shape[1] + 1), np.int64)
    np.cumsum(busy, axis=1, out=sums[:, 1:])
    return sums[:, width:] - sums[:, :-width]


def busy_cells(painter: Painter) -> Flags:
    """Those that words should leave alone."""
    page = painter.page
    is_faint = (page.inks == INK["contour"]) | (page.inks == INK["faint"])
    return np.asarray(painter.taken | (is_braille(page.chars) & ~is_faint))


def tag_lines(painter: Painter) -> None:
    """Write each line's name beside it, where there is a gap. Those named leave the legend."""
    page = painter.page
    for turn, (entry, cells) in enumerate(painter.tags):
        width = page.length(entry.meaning) + 2
        if width >= page.width:
            continue
        shown = cells & (page.inks == INK[entry.sample[1]])
        busy = busy_cells(painter)
        if not shown.any():  # it lies beneath another line
            continue
        beside = np.zeros((page.height, page.width - width + 1), bool)
        beside[:, 1:] = shown[:, :-width]
        beside[:, :-1] |= shown[:, width:]
        middles = shown[:, width // 2 :][:, : beside.shape[1]]
        beside[1:] |= middles[:-1]
        beside[:-1] |= middles[1:]
        # A name that touched another line too could be taken for that one's.
        others = np.zeros_like(busy)
        for _, other in painter.tags:
            others |= other & ~shown & is_braille(page.chars)
        near = others.copy()
        near[:, 1:] |= others[:, :-1]
        near[:, :-1] |= others[:, 1:]
        rows, columns = np.nonzero(beside & (crowding(busy | near, width) == 0))
        if len(rows):
            k = -1 if turn % 2 else 0  # from the top and the bottom in turn
            painter.write(int(columns[k]), int(rows[k]), [(f" {entry.meaning} ", entry.sample[1])])
            painter.entries.remove(entry)


def write_in_corner(painter: Painter, text: str, ink: str, is_optional: bool = False) -> None:
    """At the side, clear of points and lines. In a crowd it ends at its colon, or is left out."""
    page, places = painter.page, []
    busy = busy_cells(painter) + 10 * painter.taken
    rows = sorted(range(page.height), key=lambda y: min(y, page.height - 1 - y))
    rows = sorted(rows[:2], reverse=True) if is_optional else rows
    for words in f" {text} ", f" {text.split(':')[0]} ":
        width = min(page.length(words), page.width)
        for x in page.width - width, 0:
            hidden = busy[:, x : x + width].sum(axis=1).tolist()
            places += [(hidden[y], -width, rank, -x, words) for rank, y in enumerate(rows)]
    _, _, rank, x, words = min(places)
    painter.write(-x, rows[rank], [(words, ink)])


def write_legend(box: Box, entries: list[Entry], caption: str) -> None:
    """In the top edge: as much of it as fits."""
    box.label(box.top, legend_of(tuple(entries), caption, box.top.width - 3, box.top.ascii))


@lru_cache(maxsize=256)
def legend_of(entries: tuple[Entry, ...], caption: str, width: int, ascii: bool) -> Line:
    def line_of(count: int, is_brief: bool, gap: str) -> Line:
        line: Line = [(caption, "text")] if caption else []
        for (sample, ink), meaning, brief in entries[:count]:
            words = brief if is_brief and brief else shortened(meaning, LONGEST_MEANING, ascii)
            line += [(gap + sample if line else sample, ink), (f" {words}", "dim")]
        return line

    most, named = min(len(entries), MOST_ENTRIES), sum(bool(entry.brief) for entry in entries)
    # Classes keep their full names if those fit, even though other entries must go.
    choices = [(count, False) for count in range(most, named, -1)]
    choices += [(count, is_brief) for count in range(most, -1, -1) for is_brief in (False, True)]
    lines = (line_of(count, is_brief, gap) for count, is_brief in choices for gap in ("  ", " "))
    fitting = (line for line in lines if len(spelt(plain(line), ascii)) <= width)
    return next(fitting, [(caption.split(",")[0], "text")])
