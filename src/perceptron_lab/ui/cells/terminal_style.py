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
from perceptron_lab.ui.cells.palette import GROUNDS, INK, INKS, REVERSED, TINT_INKS, Ink
from perceptron_lab.views.tints import Tint

Colours = Literal["true", "256", "16", "none"]
Cells = NDArray[np.uint32]
# A terminal with one of these in its TERM has 256 colours, and probably a font with braille.
MODERN = ("256", "kitty", "alacritty", "ghostty", "foot", "wezterm", "direct")
# Among xterm's 256 colours, the greys run from 232 to 255.
DARK_PAGE, LIGHT_PAGE, PAST_THE_GREYS = 233, 231, 256


class Pen(NamedTuple):
    """All that a terminal is told about how one cell looks."""

    colour: Color
    ground: Color
    bold: bool
    reverse: bool


@dataclass(frozen=True)
class TerminalStyle:
    """The colours and characters that are sent to a terminal."""

    colours: Colours = "true"
    light: bool = False
    ascii: bool = False
    braille: bool = True  # or else lines are drawn in half blocks
    ascii_by_choice: bool = False  # the terminal could show more

    @property
    def has_tints(self) -> bool:
        return self.colours in ("true", "256")

    def cells(self, canvas: Canvas) -> tuple[Cells, Cells]:
        """Return each cell's character as it is sent, and the number of its pen."""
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
        return chars, pen_numbers(self)[canvas.grounds, np.where(chars == SPACE, 0, inks)]


def colours_of(environment: Mapping[str, str]) -> Colours:
    """Guess a terminal's colours. A Windows console has true colour, and no TERM."""
    term = environment.get("TERM")
    if environment.get("NO_COLOR") or term in ("dumb", "vt100", "vt220"):
        return "none"
    if term is None or environment.get("COLORTERM") in ("truecolor", "24bit"):
        return "true"
    return "256" if any(name in term for name in MODERN) else "16"


def has_braille(environment: Mapping[str, str]) -> bool:
    """Guess whether the font has braille. Windows' old console, PuTTY and Linux's may lack it."""
    term = environment.get("TERM")
    if term is None:
        return "WT_SESSION" in environment or "TERM_PROGRAM" in environment
    return any(name in term for name in MODERN) and not term.startswith("putty")


def ground_colour(ground: Tint, style: TerminalStyle) -> Color:
    match style.colours:
        case "true":
            return Color.parse(ground.light if style.light else ground.dark)
        case "none":
            return Color.default()
        case "16":
            return Color.from_ansi(15 if style.light else 0)
    if ground.indexed:
        dark, light = ground.indexed
    else:
        dark = DARK_PAGE + ground.grey
        light = PAST_THE_GREYS - ground.grey if ground.grey else LIGHT_PAGE
    return Color.from_ansi(light if style.light else dark)


def ink_colour(ink: Ink, style: TerminalStyle) -> Color:
    if style.colours == "none":
        return Color.default()
    if style.colours == "16":
        return Color.from_ansi(ink.light16 if style.light else ink.dark16)
    return Color.from_ansi(ink.light if style.light else ink.dark)


@cache
def pens(style: TerminalStyle) -> list[Pen]:
    """Return a pen for each ink on each ground. After the inks come the grounds' own colours."""
    grounds = [ground_colour(ground, style) for ground in GROUNDS.values()]
    inks = [(ink_colour(ink, style), ink.bold) for ink in INKS.values()]
    inks += [(ground, False) for ground in grounds]
    found: list[Pen] = []
    for name, ground in zip(GROUNDS, grounds, strict=True):
        if name in REVERSED and not style.has_tints:
            found += [Pen(ink_colour(INKS["text"], style), ground, False, True)] * len(inks)
        else:
            found += [Pen(colour, ground, bold, False) for colour, bold in inks]
    return found


@cache
def pen_numbers(style: TerminalStyle) -> Cells:
    """Return a table of pens' numbers, by ground and ink.

    Pens that look the same share a number, so that a change between them sends nothing.
    """
    first: dict[Pen, int] = {}
    numbers = [first.setdefault(pen, k) for k, pen in enumerate(pens(style))]
    return np.array(numbers, np.uint32).reshape(len(GROUNDS), -1)
