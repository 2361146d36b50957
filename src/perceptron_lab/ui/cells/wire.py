"""Frames as bytes for a terminal. Only the cells that changed are sent."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import FILLER
from perceptron_lab.ui.cells.terminal_style import Cells, TerminalStyle, pens

RESET, BOLD, NOT_BOLD, REVERSE, NOT_REVERSE = "0", "1", "22", "7", "27"
CLEAR_SCREEN = "\x1b[2J"
NO_PEN = -1  # the terminal's pen is not known
BRIDGE = 3  # unchanged cells that cost less to send again than to jump over


def as_text(chars: Cells) -> str:
    return chars.tobytes().decode("utf-32-le")


@lru_cache(maxsize=8192)
def change_of_pen(style: TerminalStyle, old: int, new: int) -> str:
    """Return the escape sequence that changes one pen to another, by their numbers."""
    pen = pens(style)[new]
    last = None if old == NO_PEN else pens(style)[old]
    codes = [] if last else [RESET]
    if pen.bold != bool(last and last.bold):
        codes.append(BOLD if pen.bold else NOT_BOLD)
    if pen.reverse != bool(last and last.reverse):
        codes.append(REVERSE if pen.reverse else NOT_REVERSE)
    if style.colours != "none":
        if not last or last.colour != pen.colour:
            codes += pen.colour.get_ansi_codes()
        if not last or last.ground != pen.ground:
            codes += pen.ground.get_ansi_codes(foreground=False)
    return f"\x1b[{';'.join(codes)}m" if codes else ""


class Sent(NamedTuple):
    """A frame as a terminal has it."""

    style: TerminalStyle
    chars: Cells
    pen_numbers: Cells


class Wire:
    """Remembers what one terminal, or a group of like ones, is showing."""

    def __init__(self) -> None:
        self.last: tuple[TerminalStyle, Cells, Cells] | None = None

    def update(self, canvas: Canvas, style: TerminalStyle) -> str:
        """Return what must be sent to make the terminal show this canvas."""
        old = Sent(*self.last) if self.last else None
        new = self.last = Sent(style, *style.cells(canvas))
        if not old or old.style != style or old.chars.shape != new.chars.shape:
            return self.whole()
        changed = (new.chars != old.chars) | (new.pen_numbers != old.pen_numbers)
        for gap in range(2, BRIDGE + 2):
            ends = changed[:, gap:] & changed[:, :-gap]
            changed[:, 1 : 1 + ends.shape[1]] |= ends
        is_second_half = new.chars[:, 1:] == 0  # a wide character is sent whole
        changed[:, :-1] |= changed[:, 1:] & is_second_half
        changed[:, 1:] |= changed[:, :-1] & is_second_half
        return encode(new, np.flatnonzero(changed))

    def whole(self) -> str:
        """Return all of the last frame, for a terminal that may be showing anything."""
        assert self.last
        frame = Sent(*self.last)
        clear = change_of_pen(frame.style, NO_PEN, 0) + CLEAR_SCREEN
        return clear + encode(frame, np.arange(frame.chars.size))


def encode(frame: Sent, places: np.ndarray) -> str:
    """Return the text that draws these cells, which are counted row after row."""
    if not len(places):
        return ""
    width = frame.chars.shape[1]
    text = as_text(frame.chars.ravel()[places])
    used = frame.pen_numbers.ravel()[places]
    # The cells are sent in runs. A run ends where the cursor must jump, or the pen changes.
    jumps = (np.diff(places, prepend=-2) != 1) | (places % width == 0)
    starts = np.flatnonzero(jumps | (np.diff(used, prepend=used[:1]) != 0))
    ends = np.append(starts[1:], len(places))
    runs = np.column_stack([starts, ends, places[starts], jumps[starts], used[starts]])

    table = pens(frame.style)
    pen = NO_PEN
    parts = []
    for start, end, place, is_jump, number in runs.tolist():
        piece = text[start:end]
        if is_jump:
            parts.append(f"\x1b[{place // width + 1};{place % width + 1}H")
        old, new = table[pen], table[number]
        same_ground = pen != NO_PEN and (old.ground, old.reverse) == (new.ground, new.reverse)
        if not (same_ground and piece.isspace()):  # spaces look the same in any ink
            parts.append(change_of_pen(frame.style, pen, number))
            pen = number
        parts.append(piece)
    return "".join(parts).replace(FILLER, "")
