"""The marks of a scene, on a page of cells."""

from math import atan2, pi
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Flags, Ints
from perceptron_lab.explain.symbols import Span
from perceptron_lab.ui.cells.braille import is_braille, stand_ins
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.palette import GROUND, INK, TINT_INKS
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.ui.views.glyphs import glyph
from perceptron_lab.ui.views.graph import patterns_of_curve
from perceptron_lab.ui.views.strokes import Patterns, draw_patterns, patterns_of
from perceptron_lab.views import scene
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.scene import Mark
from perceptron_lab.views.tints import HEIGHTS

UNCHANGED = 255  # in place of a ground, it leaves the one that is there
ARROW_HEADS, ASCII_ARROW_HEADS = "→↗↑↖←↙↓↘", ">/^\\</v\\"  # at each eighth of a turn


class Entry(NamedTuple):
    """An entry of the legend: a sample of a mark, what it means, and a shorter way to say that."""

    sample: Span
    meaning: str
    brief: str = ""


@remembered
def patterns_of_lines(lines: scene.Lines, axes: Axes) -> Patterns:
    """Return the braille for some lines. It is kept, because contours often outlast a frame."""
    return patterns_of(axes, lines.path, lines.stroke, lines.width)


class Painter:
    """Draws one panel's marks on a page, and gathers its legend."""

    def __init__(self, page: Canvas, axes: Axes, is_diagram: bool) -> None:
        self.page = page
        self.axes = axes
        self.is_diagram = is_diagram
        self.halves = np.repeat(page.grounds, 2, axis=0)  # the ground of each half of a cell
        self.taken = np.zeros(page.chars.shape, bool)  # by points and words
        self.examples = self.taken.copy()  # the cells that hold one
        self.classes: list[Entry] = []  # these lead the legend
        self.entries: list[Entry] = []  # the topmost mark's comes first
        self.tags: list[tuple[Entry, Flags]] = []  # lines to be named, with their cells

    def draw(self, mark: Mark) -> None:
        page, axes = self.page, self.axes
        match mark:
            case scene.Lines():
                self.draw_lines(mark)
            case scene.Curve():
                draw_patterns(page, patterns_of_curve(axes, mark), mark.ink)
                self.add_to_legend(glyph(mark.stroke, page.ascii), mark.ink, mark.meaning)
            case scene.Arrow():
                self.draw_arrow(mark)
            case scene.Points(xs, ys, shape, ink, meaning):
                columns, rows, inside = axes.cells(xs, ys)
                self.stamp(columns[inside], rows[inside], glyph(shape, page.ascii), ink)
                self.add_to_legend(glyph(shape, page.ascii), ink, meaning)
            case scene.Examples():
                self.draw_examples(mark)
            case scene.Ring():
                self.draw_ring(mark)
            case scene.Shading():
                self.draw_shading(mark)
            case scene.Label(place, words, align):
                if page.ascii and self.is_diagram:  # there is no room to spell it out
                    words = [(text.replace("δ", "d"), ink) for text, ink in words]
                x, y = axes.cell_of(*place)
                width = page.length(words)
                x -= {"left": 0, "centre": width // 2, "right": width}[align]
                self.write(max(x, 0), y, words)
            case scene.Card(across, up, tint, unit):
                (left, top), (right, bottom) = self.corners(across, up)
                card = page.part(left, top, right - left, bottom - top)
                card.chars[:] = SPACE
                self.halves[2 * top : 2 * bottom, left:right] = GROUND[tint]
                if unit is not None:
                    card.spot("unit", unit)

    def is_on_page(self, x: int, y: int) -> bool:
        return 0 <= x < self.page.width and 0 <= y < self.page.height

    def corners(
        self, across: tuple[float, float], up: tuple[float, float]
    ) -> tuple[tuple[int, int], tuple[int, int]]:
        """Return the cell corners that are nearest to a rectangle's top left and bottom right."""
        dx, dy = self.axes.cell
        top_left = self.axes.cell_of(across[0] + dx / 2, up[1] - dy / 2)
        return top_left, self.axes.cell_of(across[1] + dx / 2, up[0] - dy / 2)

    def add_to_legend(self, sample: str, ink: str, meaning: str) -> None:
        if meaning:
            brief = meaning.split(":")[0] if ":" in meaning else ""
            self.entries.insert(0, Entry((sample, ink), meaning, brief))

    def stamp(self, x: Ints | int, y: Ints | int, char: str, ink: str) -> None:
        """Put a character in one cell, or in many."""
        self.page.chars[y, x] = ord(char)
        self.page.inks[y, x] = INK[ink]
        self.taken[y, x] = True

    def write(self, x: int, y: int, words: list[Span]) -> None:
        if self.is_on_page(x, y):
            self.taken[y, x : self.page.write(x, y, words)] = True

    def draw_lines(self, lines: scene.Lines) -> None:
        if not len(lines.path):
            return
        patterns = patterns_of_lines(lines, self.axes)
        draw_patterns(self.page, patterns, lines.ink, merges=self.is_diagram)
        if lines.meaning and patterns.any():
            entry = Entry((glyph(lines.stroke, self.page.ascii), lines.ink), lines.meaning)
            self.entries.insert(0, entry)
            if lines.is_tagged:
                self.tags.insert(0, (entry, patterns > 0))

    def draw_ring(self, ring: scene.Ring) -> None:
        """Put brackets round an example, where they hide no other."""
        brackets, ink = ("[]", "changed") if ring.role == "current" else ("()", "wrong")
        x, y = self.axes.cell_of(*ring.place)
        if not self.is_on_page(x, y):
            return
        for side, bracket in zip((x - 1, x + 1), brackets, strict=True):
            if self.is_on_page(side, y) and not self.examples[y, side]:
                self.stamp(side, y, bracket, ink)

    def draw_arrow(self, arrow: scene.Arrow) -> None:
        page, axes = self.page, self.axes
        draw_patterns(page, patterns_of(axes, np.array([arrow.start, arrow.end])), arrow.ink)
        # A cell is twice as high as it is wide.
        right, rise = (np.subtract(arrow.end, arrow.start) / axes.cell * (1, 2)).tolist()
        heads = ASCII_ARROW_HEADS if page.ascii else ARROW_HEADS
        head = heads[round(atan2(rise, right) / (pi / 4)) % 8]
        x, y = axes.cell_of(*arrow.end)
        if right < 0:
            self.write(x - len(arrow.name), y, [(arrow.name + head, arrow.ink)])
        elif x + len(arrow.name) < page.width:
            self.write(x, y, [(head + arrow.name, arrow.ink)])
        self.add_to_legend(heads[0], arrow.ink, arrow.meaning)

    def draw_examples(self, examples: scene.Examples) -> None:
        ascii, styles = self.page.ascii, examples.styles
        columns, rows, inside = self.axes.cells(examples.xs, examples.ys)
        columns, rows, classes = columns[inside], rows[inside], examples.classes[inside]
        wrong = np.zeros(len(rows), bool) if examples.wrong is None else examples.wrong[inside]

        def stamp_all(which: Flags, form: str) -> None:
            chars = np.array([ord(glyph(style.shape, ascii, form)) for style in styles])
            inks = np.array([INK[style.ink] for style in styles])
            where = rows[which], columns[which]
            self.page.chars[where] = chars[classes[which]]
            self.page.inks[where] = inks[classes[which]]
            self.taken[where] = True

        def set_grounds(which: Flags, grounds: np.ndarray | int) -> None:
            for half in 0, 1:
                self.halves[2 * rows[which] + half, columns[which]] = grounds

        self.examples[rows, columns] = True
        stamp_all(~wrong, "small" if examples.is_crowd else "")
        if examples.sides is not None:
            grounds = np.array([GROUND[tint] for tint in examples.tints])
            set_grounds(np.ones(len(rows), bool), grounds[examples.sides[inside]])
        self.classes += [
            Entry((glyph(style.shape, ascii), style.ink), style.meaning, style.brief)
            for style in styles
            if style.meaning
        ]
        if len(styles) > 2 and wrong.any():  # each keeps its shape, in a box
            stamp_all(wrong, "")
            self.page.inks[rows[wrong], columns[wrong]] = INK["strong"]
            set_grounds(wrong, GROUND["mistake"])
            self.classes.append(Entry(("#" if ascii else "█", "wrong"), "wrong"))
        elif wrong.any():
            stamp_all(wrong, "wrong")
            self.page.inks[rows[wrong], columns[wrong]] = INK["wrong"]
            crosses = "".join(glyph(style.shape, ascii, "wrong") for style in styles)
            self.classes.append(Entry((crosses, "wrong"), "wrong"))
        if len(styles) == 2:
            seen = np.zeros((2, *self.taken.shape), bool)
            seen[classes, rows, columns] = True
            ys, xs = np.nonzero(seen.all(axis=0))  # the cells that hold both classes
            if len(xs):
                self.stamp(xs, ys, glyph("both", ascii), "vector")
                self.entries.append(Entry((glyph("both", ascii), "vector"), "both"))

    def draw_shading(self, shading: scene.Shading) -> None:
        (left, top), (right, bottom) = self.corners(shading.across, shading.up)
        halves = self.halves[2 * top : 2 * bottom, left:right]
        if halves.size:
            grounds = np.array([GROUND.get(tint, UNCHANGED) for tint in shading.tints], np.uint8)
            new = grounds[shading.bands(*halves.shape)]
            np.copyto(halves, new, where=new != UNCHANGED)
            ink = "contour" if shading.tints[-1] in HEIGHTS else "positive"
            self.add_to_legend("." if self.page.ascii else "░", ink, shading.meaning)

    def highlight(self, x: int, y: int, middle: str) -> None:
        """Draw a cursor, which hides no example."""
        for column, char in zip((x - 1, x, x + 1), f"<{middle}>", strict=True):
            if self.is_on_page(column, y):
                self.halves[2 * y : 2 * y + 2, column] = GROUND["chosen"]
                if not self.examples[y, column]:
                    self.stamp(column, y, char, "key")

    def finish(self) -> None:
        """Set the cells' grounds. An empty cell can show a different one in each half."""
        page, upper, lower = self.page, self.halves[::2], self.halves[1::2]
        page.grounds[:] = lower
        if page.ascii:
            lines = is_braille(page.chars)
            page.chars[lines] = stand_ins(True)[page.chars[lines] & 0xFF]
            page.chars[lines & (page.inks == INK["contour"])] = ord(".")
        else:
            split = (upper != lower) & (page.chars == SPACE) & ~self.taken
            page.chars[split] = ord("▀")
            page.inks[split] = TINT_INKS + upper[split]
