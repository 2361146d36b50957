"""What a plot of the examples is to show, whichever kind of plot suits them."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from perceptron_lab.arrays import Flags, Floats
from perceptron_lab.data.dataset import Dataset
from perceptron_lab.explain.symbols import Line
from perceptron_lab.formulas import arrays
from perceptron_lab.rules import hypothesis
from perceptron_lab.run.setup import Setup
from perceptron_lab.text import number
from perceptron_lab.ui.canvas import Box, Canvas
from perceptron_lab.ui.memo import remembered
from perceptron_lab.ui.palette import GROUND, SHADES
from perceptron_lab.ui.views.axes import Axes, Range, around
from perceptron_lab.ui.views.marks import bracket, legend, occupied, stamp

POINTS = [ord(glyph) for glyph in "●○◐•◦#o@"]
BLANK = (-5.0, 5.0)  # the axes of data that began with no points


@dataclass(frozen=True, eq=False)
class Scene:
    setup: Setup
    first: Dataset  # the data before any edit, so that edits leave the axes still
    w: Floats | None  # None while it would give an answer away
    before: Floats | None = None
    row: int | None = None  # the current example
    goal: Floats | None = None  # least squares
    margin: float = 0.0  # lines are drawn where z is this, and minus this
    witness: tuple[int, ...] = ()
    pinned: tuple[Setup, Floats] | None = None
    pair: tuple[int, int] | None = None  # inputs to plot, where there are more than two
    called: str = "now"
    sides: bool = True  # whether to show which side is which, and so each h

    def first_span(self, column: int) -> Range:
        """Of an input or a target."""
        ends, few = extent(self.first, column), 0 < len(self.first) <= 8
        return around(ends or BLANK, 0.3 if ends == (0, 1) else 0.15 if few else 0.08)

    def span(self, column: int, first: Range | None = None) -> Range:
        """The same, unless an edit has put a point outside it."""
        low, high = first or self.first_span(column)
        ends = extent(self.setup.data, column)
        return (low, high) if all(low < end < high for end in ends) else around([low, high, *ends])


@remembered
def extent(data: Dataset, column: int) -> tuple[float, ...]:
    cells = data.cells[:, column]
    return (float(cells.min()), float(cells.max())) if len(data) else ()


@remembered
def means(data: Dataset) -> Floats:
    return data.values.mean(axis=0) if len(data) else np.zeros(len(data.inputs))


def is_straight(setup: Setup) -> bool:
    return not setup.problem.layout.is_network and all(len(term) == 1 for term in setup.data.terms)


def is_dense(axes: Axes, points: int) -> bool:
    return points > max(axes.width * axes.height // 2, 400)


def lean(setup: Setup, w: Floats, X: Floats) -> Floats:
    """How far z is past the value at which the class changes."""
    z: Floats = hypothesis.sums(setup.problem, w, X)[-1]
    return np.fmin(np.fmax(hypothesis.leans(setup.problem, z), -1e150), 1e150)


def grounds(setup: Setup, leans: Floats) -> np.ndarray:
    """A tint for the side where h is 1, or for how near a sigmoid is to it."""
    if setup.learner.gives_probability:
        h = arrays.sigmoid(leans)
        return GROUND["shade0"] + np.minimum(h * SHADES, SHADES - 1).astype(np.uint8)
    on_side = leans >= 0 if setup.settings.tie == "positive" else leans > 0
    return np.where(on_side, GROUND["side"], GROUND["base"]).astype(np.uint8)


def is_wrong(setup: Setup, leans: Floats, f: Floats) -> Flags:
    if setup.learner.counts_mistakes:
        return np.asarray(hypothesis.outputs(setup.problem, leans, f) != f)
    return np.asarray((leans >= 0) != (f == 1))


def by_class(axes: Axes, xs: Floats, ys: Floats, positive: Flags) -> tuple[Flags, Flags]:
    """The cells that hold negative examples, and those that hold positive ones."""
    return occupied(axes, xs[~positive], ys[~positive]), occupied(axes, xs[positive], ys[positive])


def draw_classes(page: Canvas, cells: tuple[Flags, Flags], dense: bool) -> None:
    stamp(page, cells[0], "negatives" if dense else "negative")
    stamp(page, cells[1], "positives" if dense else "positive")
    stamp(page, cells[0] & cells[1], "both")


def single_out(page: Canvas, axes: Axes, scene: Scene, at: dict[int, tuple[float, float]]) -> None:
    """Bracket the witnesses and the current example, whose places `at` gives."""
    data = scene.setup.data
    for row, place in at.items():
        bracket(page, axes, *place, *(("[]", "changed") if row == scene.row else ("()", "wrong")))
    for row, place in at.items():  # a bracket must not hide another of them
        (column,), (line,), (inside,) = axes.cells(*place)
        if inside and page.chars[line, column] not in POINTS:
            kind = "point" if not data.classes else "positive" if data.positive[row] else "negative"
            stamp(page, (line, column), kind)


def singled(scene: Scene) -> list[int]:
    return [*scene.witness, *([] if scene.row is None else [scene.row])]


def explain(box: Box, scene: Scene, **lines: str) -> None:
    """The legend: as much of it as fits."""
    setup, top = scene.setup, box.top
    choices: list[Line] = []
    lines = {name: meaning for name, meaning in lines.items() if meaning}
    if classes := setup.data.classes:
        short = {"negative": f"f={number(setup.low)}", "positive": "f=1"}
        side = (
            {"side": "h=1" if setup.learner.counts_mistakes else "h high"}
            if scene.w is not None and scene.sides
            else {}
        )
        if classes.names[1] != "1":
            named = dict(zip(short, (top.cut(name, 20) for name in classes.names), strict=True))
            choices.append(legend(top, **named, **side, **lines))
        lines = short | side | lines
    entries = list(lines.items())
    choices += [legend(top, **dict(entries[:k])) for k in range(len(entries), 0, -1)]
    tight = ([(text.replace("  ", " "), ink) for text, ink in line] for line in choices)
    box.label(top, *chain(*zip(choices, tight, strict=True)))


def remark(page: Canvas, text: str, ink: str = "changed", avoiding: Flags | None = None) -> None:
    """At the side, clear of the points drawn or yet to be. In a crowd it ends at its colon."""
    points = np.isin(page.chars, POINTS) if avoiding is None else avoiding
    rows = sorted(range(page.height), key=lambda y: min(y, page.height - 1 - y))
    places = []
    for words in f" {text} ", f" {text.split(':')[0]} ":
        width = min(page.length(words), page.width)
        for x in page.width - width, 0:
            hidden = points[:, x : x + width].sum(axis=1).tolist()
            places += [(hidden[y], -width, rank, -x, words) for rank, y in enumerate(rows)]
    _, _, rank, x, words = min(places)
    page.write(-x, rows[rank], [(words, ink)])
