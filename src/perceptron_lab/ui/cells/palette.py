"""The colours. An ink is what a character is drawn in; a ground is what it is drawn on."""

from typing import NamedTuple

from perceptron_lab.views.tints import TINTS, Tint


class Ink(NamedTuple):
    """A character's colour in each theme, on terminals with 256 colours and with 16."""

    dark: int  # of xterm's 256, which take half the bytes of true colour
    light: int
    dark16: int
    light16: int
    bold: bool = False


INKS = {
    "text": Ink(252, 235, 7, 0),
    "dim": Ink(246, 241, 7, 8),
    "faint": Ink(240, 247, 8, 8),
    "strong": Ink(231, 16, 15, 0, bold=True),
    "heading": Ink(117, 25, 14, 4),
    "key": Ink(117, 25, 14, 4, bold=True),
    "right": Ink(78, 28, 10, 2),
    "wrong": Ink(203, 160, 9, 1, bold=True),
    "changed": Ink(221, 94, 11, 5, bold=True),
    "positive": Ink(75, 26, 14, 4),
    "negative": Ink(215, 130, 11, 3),
    "line": Ink(254, 237, 15, 0),
    "bars": Ink(67, 61, 6, 6),
    "vector": Ink(183, 91, 13, 5),
    "pinned": Ink(212, 162, 5, 5),
    "contour": Ink(61, 140, 8, 7),
}
CLASS_INKS = (
    INKS["negative"], INKS["positive"], INKS["right"], INKS["vector"], Ink(227, 58, 3, 3),
    Ink(80, 30, 6, 6), INKS["pinned"], Ink(180, 95, 7, 8), Ink(147, 62, 12, 12), Ink(149, 64, 2, 2),
)  # fmt: skip
INKS |= {f"class{k}": ink for k, ink in enumerate(CLASS_INKS)}

GROUNDS = {
    **TINTS,
    "bar": Tint("#222734", "#e9e7df", 2),
    "row": TINTS["unit"],
    "dialog": Tint("#1d212c", "#f3f1ea", 1),
    "mistake": Tint("#a32a35", "#ff9d9d", indexed=(124, 217)),
}
REVERSED = ("chosen", "mistake")  # where there are too few colours to tint them

# A canvas holds these codes, and not the names.
INK = {name: code for code, name in enumerate(INKS)}
GROUND = {name: code for code, name in enumerate(GROUNDS)}
TINT_INKS = len(INKS)  # a ground's code plus this is an ink of its colour, for half a cell
