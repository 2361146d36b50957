"""The marks of a scene, on a page of cells."""

from math import atan2, pi
from typing import NamedTuple

import numpy as np

from perceptron_lab.arrays import Flags
from perceptron_lab.explain.symbols import Span
from perceptron_lab.ui.cells.braille import is_braille, stand_ins
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.palette import GROUND, INK, TINT_INKS
from perceptron_lab.ui.views.axes import Axes
from perceptron_lab.ui.views.glyphs import STROKES, glyph
from perceptron_lab.ui.views.graph import patterns_of_curve
from perceptron_lab.ui.views.strokes import Patterns, draw_patterns, patterns_of
from perceptron_lab.views import scene
from perceptron_lab.views.memo import remembered
from perceptron_lab.views.scene import Mark
from perceptron_lab.views.tints import HEIGHTS

UNCHANGED = 255  # in place of a ground


class Entry(NamedTuple):
    """Of the legend."""

    sample: Span
    meaning: str
    brief: str = ""


@remembered
def patterns_of_lines(lines: scene.Lines, axes: Axes) -> Patterns:
    """Contours often outlast a frame."""
    return patterns_of(axes, lines.path, lines.stroke, lines.width)


class Painter:
    def __init__(self, page: Canvas, axes: Axes, is_diagram: bool) -> None:
        self.page, self.axes, self.is_diagram = page, axes, is_diagram
        self.halves = np.repeat(page.grounds, 2, axis=0)  # the ground of each half of a cell
        self.taken = np.zeros(page.chars.shape, bool)  # by points and words
        self.examples = self.taken.copy()  # the cells that hold one
        self.classes: list[Entry] = []
        self.entries: list[Entry] = []  # the topmost mark's comes first
        self.tags: list[tuple[Entry, Flags]] = []  # lines to be named, with their cells

    def draw(self, mark: Mark) -> None:
        page, axes = self.page, self.axes
        match mark:
            case scene.Lines(path, ink, stroke, meaning, _, is_tagged) if len(path):
                patterns = patterns_of_lines(mark, axes)
                draw_patterns(page, patterns, ink, merges=self.is_diagram)
                if meaning and patterns.any():
                    entry = Entry((STROKES[stroke][page.ascii], ink), meaning)
                    self.entries.insert(0, entry)
                    if is_tagged:
                        self.tags.insert(0, (entry, patterns > 0))
            case scene.Curve(_, _, ink, stroke, meaning):
                draw_patterns(page, patterns_of_curve(axes, mark), ink)
                self.explain(STROKES[stroke][page.ascii], ink, meaning)
            case scene.Arrow():
                self.draw_arrow(mark)
            case scene.Points(xs, ys, shape, ink, meaning):
                columns, rows, inside = axes.cells(xs, ys)
                self.stamp((rows[inside], columns[inside]), glyph(shape, page.ascii), ink)
                self.explain(glyph(shape, page.ascii), ink, meaning)
            case scene.Examples():
                self.draw_examples(mark)
            case scene.Ring(place, role):
                pair, ink = ("[]", "changed") if role == "current" else ("()", "wrong")
                x, y = axes.cell_of(*place)
                for side, text in zip((x - 1, x + 1), pair, strict=True):
                    if self.holds(x, y) and self.holds(side, y) and not self.examples[y, side]:
                        self.stamp((y, side), text, ink)
            case scene.Shading():
                self.draw_shading(mark)
            case scene.Label(place, words, align):
                x, y = axes.cell_of(*place)
                x -= {"left": 0, "centre": page.length(words) // 2, "right": page.length(words)}[
                    align
                ]
                self.write(max(x, 0), y, words)
            case scene.Card(across, up, tint, unit):
                (left, top), (right, bottom) = self.corners(across, up)
                card = page.part(left, top, right - left, bottom - top)
                card.chars[:] = SPACE
                self.halves[2 * top : 2 * bottom, left:right] = GROUND[tint]
                if unit is not None:
                    card.spot("unit", unit)

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x < self.page.width and 0 <= y < self.page.height

    def corners(
        self, across: tuple[float, float], up: tuple[float, float]
    ) -> tuple[tuple[int, int], tuple[int, int]]:
        """The nearest corners of cells to a rectangle's top left and bottom right."""
        dx, dy = self.axes.cell
        top_left = self.axes.cell_of(across[0] + dx / 2, up[1] - dy / 2)
        return top_left, self.axes.cell_of(across[1] + dx / 2, up[0] - dy / 2)

    def explain(self, sample: str, ink: str, meaning: str) -> None:
        if meaning:
            brief = meaning.split(":")[0] if ":" in meaning else ""
            self.entries.insert(0, Entry((sample, ink), meaning, brief))

    def stamp(self, where: tuple[np.ndarray | int, np.ndarray | int], char: str, ink: str) -> None:
        self.page.chars[where], self.page.inks[where], self.taken[where] = ord(char), INK[ink], True

    def write(self, x: int, y: int, words: list[Span]) -> None:
        if self.holds(x, y):
            self.taken[y, x : self.page.write(x, y, words)] = True

    def draw_arrow(self, arrow: scene.Arrow) -> None:
        page, axes = self.page, self.axes
        draw_patterns(page, patterns_of(axes, np.array([arrow.start, arrow.end])), arrow.ink)
        right, rise = (np.subtract(arrow.end, arrow.start) / axes.cell * (1, 2)).tolist()
        heads = ">/^\\</v\\" if page.ascii else "→↗↑↖←↙↓↘"
        head, (x, y) = heads[round(atan2(rise, right) / (pi / 4)) % 8], axes.cell_of(*arrow.end)
        if right < 0:
            self.write(x - len(arrow.name), y, [(arrow.name + head, arrow.ink)])
        elif x + len(arrow.name) < page.width:
            self.write(x, y, [(head + arrow.name, arrow.ink)])
        self.explain(heads[0], arrow.ink, arrow.meaning)

    def draw_examples(self, examples: scene.Examples) -> None:
        ascii, kinds = self.page.ascii, examples.kinds
        columns, rows, inside = self.axes.cells(examples.xs, examples.ys)
        columns, rows, classes = columns[inside], rows[inside], examples.classes[inside]
        wrong = np.zeros(len(rows), bool) if examples.wrong is None else examples.wrong[inside]

        def stamp_all(which: Flags, form: str) -> None:
            where, own = (rows[which], columns[which]), classes[which]
            chars = np.array([ord(glyph(kind.shape, ascii, form)) for kind in kinds])
            self.page.chars[where], self.taken[where] = chars[own], True
            self.page.inks[where] = np.array([INK[kind.ink] for kind in kinds])[own]

        def stand_on(which: Flags, grounds: np.ndarray | int) -> None:
            for half in 0, 1:
                self.halves[2 * rows[which] + half, columns[which]] = grounds

        self.examples[rows, columns] = True
        stamp_all(~wrong, "small" if examples.is_crowd else "")
        if examples.sides is not None:
            grounds = np.array([GROUND[tint] for tint in examples.tints])
            stand_on(np.ones(len(rows), bool), grounds[examples.sides[inside]])
        self.classes += [
            Entry((glyph(kind.shape, ascii), kind.ink), kind.meaning, kind.brief)
            for kind in kinds
            if kind.meaning
        ]
        if len(kinds) > 2 and wrong.any():  # each keeps its shape, in a box
            stamp_all(wrong, "")
            self.page.inks[rows[wrong], columns[wrong]] = INK["strong"]
            stand_on(wrong, GROUND["mistake"])
            self.classes.append(Entry(("#" if ascii else "█", "wrong"), "wrong"))
        elif wrong.any():
            stamp_all(wrong, "wrong")
            self.page.inks[rows[wrong], columns[wrong]] = INK["wrong"]
            crosses = "".join(glyph(kind.shape, ascii, "wrong") for kind in kinds)
            self.classes.append(Entry((crosses, "wrong"), "wrong"))
        if len(kinds) == 2:
            seen = np.zeros((2, *self.taken.shape), bool)
            seen[classes, rows, columns] = True
            if (both := seen.all(axis=0)).any():
                self.stamp(np.nonzero(both), glyph("both", ascii), "vector")  # type: ignore[arg-type]
                self.entries.append(Entry((glyph("both", ascii), "vector"), "both"))

    def draw_shading(self, shading: scene.Shading) -> None:
        (left, top), (right, bottom) = self.corners(shading.across, shading.up)
        halves = self.halves[2 * top : 2 * bottom, left:right]
        if halves.size:
            grounds = np.array([GROUND.get(tint, UNCHANGED) for tint in shading.tints], np.uint8)
            new = grounds[shading.bands(*halves.shape)]
            np.copyto(halves, new, where=new != UNCHANGED)
            ink = "contour" if shading.tints[-1] in HEIGHTS else "positive"
            self.explain("." if self.page.ascii else "░", ink, shading.meaning)

    def highlight(self, x: int, y: int, middle: str) -> None:
        """A cursor, which hides no example."""
        for column, char in zip((x - 1, x, x + 1), f"<{middle}>", strict=True):
            if self.holds(column, y):
                self.halves[2 * y : 2 * y + 2, column] = GROUND["chosen"]
                if not self.examples[y, column]:
                    self.stamp((y, column), char, "key")

    def finish(self) -> None:
        """An empty cell can show both its halves' grounds."""
        page, upper, lower = self.page, self.halves[::2], self.halves[1::2]
        page.grounds[:] = lower
        if page.ascii:
            lines = is_braille(page.chars)
            page.chars[lines] = stand_ins(True)[page.chars[lines] & 0xFF]
            page.chars[lines & (page.inks == INK["contour"])] = ord(".")
        else:
            split = (upper != lower) & (page.chars == SPACE) & ~self.taken
            page.chars[split], page.inks[split] = ord("▀"), TINT_INKS + upper[split]
