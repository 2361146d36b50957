"""What a terminal can show, and so how inks and grounds appear on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.color import Color

from perceptron_lab.ui.cells.braille import is_braille, stand_ins
from perceptron_lab.ui.cells.canvas import SPACE, Canvas
from perceptron_lab.ui.cells.palette import GROUNDS, INK, INKS, REVERSED, TINT_INKS
from perceptron_lab.views.tints import Tint

Colours = Literal["true", "256", "16", "none"]
Cells = NDArray[np.uint32]
MODERN = ("256", "kitty", "alacritty", "ghostty", "foot", "wezterm", "direct")


class Pen(NamedTuple):
    colour: Color
    ground: Color
    bold: bool
    reverse: bool


@dataclass(frozen=True)
class TerminalStyle:
    colours: Colours = "true"
    light: bool = False
    ascii: bool = False
    braille: bool = True  # or else lines are drawn in half blocks
    ascii_by_choice: bool = False  # the terminal could show more

    @property
    def has_tints(self) -> bool:
        return self.colours in ("true", "256")

    def cells(self, canvas: Canvas) -> tuple[Cells, Cells]:
        """Each cell's character, and the number of its pen."""
        chars, inks = canvas.chars, canvas.inks
        if not self.braille:
            lines = is_braille(chars)
            chars = np.where(lines, stand_ins(False)[chars & 0xFF], chars)
            chars[lines & ((inks == INK["contour"]) | (inks == INK["faint"]))] = ord("·")
        if not self.has_tints:
            chars = np.where(inks >= TINT_INKS, SPACE, chars)
            stipples = np.array([ord(g.stipple[self.ascii]) for g in GROUNDS.values()], np.uint32)
            inks = np.where(chars == SPACE, INK["faint"], inks)
            chars = np.where(chars == SPACE, stipples[canvas.grounds], chars)
        pens = first_alike(self)[canvas.grounds, np.where(chars == SPACE, 0, inks)]
        return chars, pens


def colours_of(environment: Mapping[str, str]) -> Colours:
    """A Windows console has true colour, and no TERM."""
    term = environment.get("TERM")
    if environment.get("NO_COLOR") or term in ("dumb", "vt100", "vt220"):
        return "none"
    if term is None or environment.get("COLORTERM") in ("truecolor", "24bit"):
        return "true"
    return "256" if any(name in term for name in MODERN) else "16"


def has_braille(environment: Mapping[str, str]) -> bool:
    """The fonts of Windows' old console, of PuTTY and of the Linux console may lack it."""
    term = environment.get("TERM")
    if term is None:
        return "WT_SESSION" in environment or "TERM_PROGRAM" in environment
    return any(name in term for name in MODERN) and not term.startswith("putty")


def colour_of(ground: Tint, look: TerminalStyle) -> Color:
    colour = Color.parse(ground.light if look.light else ground.dark)
    if look.colours == "true":
        return colour
    if look.colours != "256":
        return Color.from_ansi(15 if look.light else 0) if look.colours == "16" else Color.default()
    if ground.indexed:
        return Color.from_ansi(ground.indexed[look.light])
    lightest = 256 - ground.grey if ground.grey else 231
    return Color.from_ansi(lightest if look.light else 233 + ground.grey)


@cache
def pens(look: TerminalStyle) -> list[Pen]:
    """One for each ink on each ground. After the inks come the grounds' own colours."""
    backs, found = [colour_of(ground, look) for ground in GROUNDS.values()], list[Pen]()
    shade = look.light + 2 * (look.colours == "16")
    inks = [(Color.from_ansi(ink[shade]), ink.bold) for ink in INKS.values()]
    if look.colours == "none":
        inks = [(Color.default(), bold) for _, bold in inks]
    inks += [(back, False) for back in backs]
    for name, back in zip(GROUNDS, backs, strict=True):
        if name in REVERSED and not look.has_tints:
            found += [Pen(inks[INK["text"]][0], back, False, True)] * len(inks)
        else:
            found += [Pen(colour, back, bold, False) for colour, bold in inks]
    return found


@cache
def first_alike(look: TerminalStyle) -> Cells:
    """Pens that look the same share a number, so that a change between them sends nothing."""
    first: dict[Pen, int] = {}
    numbers = [first.setdefault(pen, k) for k, pen in enumerate(pens(look))]
    return np.array(numbers, np.uint32).reshape(len(GROUNDS), -1)
