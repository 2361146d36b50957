"""Frames as bytes for a terminal. Only the cells that changed are sent."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from rich.segment import Segment
from rich.style import Style

from perceptron_lab.ui.cells.canvas import Canvas
from perceptron_lab.ui.cells.lettering import FILLER
from perceptron_lab.ui.cells.terminal_style import Cells, TerminalStyle, pens

NO_PEN = -1
BRIDGE = 3  # unchanged cells that cost less to send again than to jump over


def as_text(chars: Cells) -> str:
    return chars.tobytes().decode("utf-32-le")


@lru_cache(maxsize=8192)
def change_of_pen(look: TerminalStyle, old: int, new: int) -> str:
    pen, last = pens(look)[new], pens(look)[old] if old != NO_PEN else None
    codes = [] if last else ["0"]
    if pen.bold != bool(last and last.bold):
        codes.append("1" if pen.bold else "22")
    if pen.reverse != bool(last and last.reverse):
        codes.append("7" if pen.reverse else "27")
    if look.colours != "none" and not (last and last.colour == pen.colour):
        codes += pen.colour.get_ansi_codes()
    if look.colours != "none" and not (last and last.ground == pen.ground):
        codes += pen.ground.get_ansi_codes(foreground=False)
    return f"\x1b[{';'.join(codes)}m" if codes else ""


class Wire:
    """Remembers what one terminal, or a group of like ones, is showing."""

    def __init__(self) -> None:
        self.last: tuple[TerminalStyle, Cells, Cells] | None = None

    def update(self, canvas: Canvas, look: TerminalStyle) -> str:
        chars, numbers = look.cells(canvas)
        last, self.last = self.last, (look, chars, numbers)
        if not last or last[0] != look or last[1].shape != chars.shape:
            return self.whole()
        changed = (chars != last[1]) | (numbers != last[2])
        for gap in range(2, BRIDGE + 2):
            ends = changed[:, gap:] & changed[:, :-gap]
            changed[:, 1 : 1 + ends.shape[1]] |= ends
        second = chars[:, 1:] == 0  # a wide character is sent whole
        changed[:, :-1] |= changed[:, 1:] & second
        changed[:, 1:] |= changed[:, :-1] & second
        return encode(look, chars, numbers, np.flatnonzero(changed))

    def whole(self) -> str:
        """The last frame, for a terminal that may be showing anything."""
        assert self.last
        look, chars, numbers = self.last
        clear = change_of_pen(look, NO_PEN, 0) + "\x1b[2J"
        return clear + encode(look, chars, numbers, np.arange(chars.size))


def encode(look: TerminalStyle, chars: Cells, numbers: Cells, places: np.ndarray) -> str:
    if not len(places):
        return ""
    width, text, used = chars.shape[1], as_text(chars.ravel()[places]), numbers.ravel()[places]
    jumps = (np.diff(places, prepend=-2) != 1) | (places % width == 0)
    starts = np.flatnonzero(jumps | (np.diff(used, prepend=used[:1]) != 0))
    runs = (a.tolist() for a in (starts, places[starts], jumps[starts], used[starts]))
    table, pen, parts = pens(look), NO_PEN, []
    for start, place, jump, number, end in zip(*runs, [*starts[1:].tolist(), None], strict=True):
        piece = text[start:end]
        if jump:
            parts.append(f"\x1b[{place // width + 1};{place % width + 1}H")
        old, new = table[pen], table[number]
        same_ground = pen != NO_PEN and (old.ground, old.reverse) == (new.ground, new.reverse)
        if not (same_ground and piece.isspace()):
            parts.append(change_of_pen(look, pen, number))
            pen = number
        parts.append(piece)
    return "".join(parts).replace(FILLER, "")


def segments(canvas: Canvas, look: TerminalStyle) -> Iterator[list[Segment]]:
    """Each row, as Rich and Textual take it."""
    for chars, numbers in zip(*look.cells(canvas), strict=True):
        text, starts = as_text(chars), [0, *(np.flatnonzero(np.diff(numbers)) + 1).tolist()]
        yield [
            Segment(text[start:end].replace(FILLER, ""), style(look, int(numbers[start])))
            for start, end in zip(starts, [*starts[1:], None], strict=True)
        ]


@lru_cache(maxsize=1024)
def style(look: TerminalStyle, number: int) -> Style:
    pen = pens(look)[number]
    return Style(color=pen.colour, bgcolor=pen.ground, bold=pen.bold, reverse=pen.reverse)
