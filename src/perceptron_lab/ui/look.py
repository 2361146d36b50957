"""What a terminal can show, and so how inks and grounds appear on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.color import Color

from perceptron_lab.ui.canvas import SPACE, Canvas
from perceptron_lab.ui.palette import GROUNDS, INK, INKS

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

    def cells(self, canvas: Canvas) -> tuple[Cells, Cells]:
        """Each cell's character, and the number of its pen."""
        chars, inks = canvas.chars, canvas.inks
        if self.colours in ("16", "none"):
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


@cache
def pens(look: TerminalStyle) -> list[Pen]:
    """One for each ink on each ground."""
    found = []
    for name, ground in GROUNDS.items():
        back = {
            "true": Color.parse(ground.light if look.light else ground.dark),
            "256": Color.from_ansi(
                233 + ground.grey if not look.light else 256 - ground.grey if ground.grey else 231
            ),
            "16": Color.from_ansi(15 if look.light else 0),
            "none": Color.default(),
        }[look.colours]
        reverse = name == "chosen" and look.colours in ("16", "none")
        for ink in INKS.values():
            ink = INKS["text"] if reverse else ink
            colour = Color.from_ansi(ink[look.light + 2 * (look.colours == "16")])
            found.append(Pen(back if look.colours == "none" else colour, back, ink.bold, reverse))
    return found


@cache
def first_alike(look: TerminalStyle) -> Cells:
    """Pens that look the same share a number, so that a change between them sends nothing."""
    first: dict[Pen, int] = {}
    numbers = [first.setdefault(pen, k) for k, pen in enumerate(pens(look))]
    return np.array(numbers, np.uint32).reshape(len(GROUNDS), len(INKS))
