"""The help: every key, and what the marks on the screen mean."""

from collections.abc import Iterable
from itertools import zip_longest

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.dialogs.dialog import Notice
from perceptron_lab.ui.lab import Key, Lab
from perceptron_lab.ui.views.glyphs import glyph

COLUMN = 37  # the width of one column of keys
NAMES = {"escape": "esc", "pagedown": "PgDn", "pageup": "PgUp"}
NAMES |= {"up": "↑", "down": "↓", "left": "←", "right": "→"}
MARKS = (
    (["disc"], "positive", "f = 1"),
    (["ring"], "negative", "the other class"),
    (["wrong disc", "wrong ring"], "wrong", "the same, where h is wrong"),
    (["both"], "vector", "both"),
)
PLOT = (
    "The solid line is the boundary now, and h = 1 on its shaded side. The dotted one is where it "
    "was before this step. [ ] marks the current example. The arrow is the direction of w, square "
    "to the boundary if the axes share a scale. ≈ marks an estimate from a sample. With over two "
    "features, across is each point's distance to the boundary, and up is the direction in which "
    "the data spread most. With more classes, each has a shape and a region, and a wrong point "
    "is boxed."
)
NETWORK = (
    "A blue wire has a positive weight and an orange one a negative weight; a thicker wire is "
    "stronger. A unit's picture shows its output over the inputs' plane, from least (orange) to "
    "most (blue). The numbers are those that the step began with. A new weight is bold, and "
    "follows → if there is room for the old one too."
)
SYMBOLS = (
    "x is an example, with x₀ for the bias; f is its target. z = w·x, and h is what the learner "
    "makes of z. α is the learning rate. A step presents one example; an update is a step that "
    "changes a weight; an epoch is one pass over the data. In a network, a₁ is the first hidden "
    "unit, a₁.w₀ is its bias, and δ is a unit's share of the error."
)


def names_of(key: Key) -> list[str]:
    """Return the key's names as they are printed on a keyboard."""
    return [NAMES.get(name, name) for name in key.names]


def grouped(keys: Iterable[Key]) -> dict[str, list[Key]]:
    groups: dict[str, list[Key]] = {}
    for key in keys:
        groups.setdefault(key.group, []).append(key)
    return groups


def key_lines(lab: Lab, area: Canvas) -> list[Line]:
    """List the keys in columns. Each group goes in the column that is shortest so far."""
    columns: list[list[Line]] = [[] for _ in range(max(area.width // COLUMN, 1))]
    for group, keys in grouped(key for key in lab.keys if key.help).items():
        column = min(columns, key=len)
        column.append([(group, "strong")])
        for key in keys:
            name = names_of(key)[0]
            column.append([(name + " " * (6 - area.length(name)), "key"), (key.help, "text")])
        column.append([])
    lines: list[Line] = []
    for entries in zip_longest(*columns):
        line: Line = []
        for k, entry in enumerate(entries):
            line += [(" " * (k * (COLUMN + 1) - area.length(line)), "text"), *(entry or [])]
        lines.append(line)
    return lines


def text(lab: Lab, area: Canvas) -> list[Line]:
    marks: Line = []
    for shapes, ink, meaning in MARKS:
        glyphs = "".join(glyph(shape, area.ascii) for shape in shapes)
        marks += [(glyphs, ink), (f" {meaning}  ", "dim")]
    lines = key_lines(lab, area)
    lines += [[("On the plot", "strong")], *area.wrap(marks), *area.wrap([(PLOT, "dim")]), []]
    lines += [[("In a network", "strong")], *area.wrap([(NETWORK, "dim")]), []]
    return [*lines, [("Symbols", "strong")], *area.wrap([(SYMBOLS, "dim")])]


def open_help(lab: Lab) -> None:
    window_width, _ = lab.size
    width = 118 if window_width >= 118 else 80  # three columns of keys, or two
    lab.dialogs.append(Notice("Help", lambda area: text(lab, area), width))
