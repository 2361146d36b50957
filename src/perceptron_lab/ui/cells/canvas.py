"""A grid of cells to draw on. It knows nothing of terminals, so one drawing serves them all."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import get_character_cell_size

from perceptron_lab.explain.symbols import Line
from perceptron_lab.ui.cells.lettering import ellipsis, in_cells, shortened, width_of, wrapped
from perceptron_lab.ui.cells.palette import GROUND, INK

SPACE = ord(" ")
REST = 10**6  # as a width or a height: all that is left
FIRST_WIDE = 0x1100  # no character before this one takes two cells
NARROW_BLOCKS = (0x25, 0x28)  # nor do those that draw borders and braille


class Spot(NamedTuple):
    """A part of the screen that a click or a key may refer to, or that waits for some work."""

    kind: str
    value: Any
    x: int
    y: int
    width: int
    height: int

    def covers(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height


@dataclass(eq=False)
class Canvas:
    """Each cell's character, ink and ground. A part of a canvas is a canvas too.

    A wide character is followed by a cell that holds 0.
    """

    chars: NDArray[np.uint32]
    inks: NDArray[np.uint8]
    grounds: NDArray[np.uint8]
    ascii: bool
    spots: list[Spot]
    x: int = 0  # of its corner, on the whole screen
    y: int = 0

    @classmethod
    def blank(cls, width: int, height: int, ascii: bool) -> Canvas:
        inks = np.zeros((height, width), np.uint8)
        return cls(np.full(inks.shape, SPACE, np.uint32), inks, inks.copy(), ascii, [])

    @property
    def width(self) -> int:
        return int(self.chars.shape[1])

    @property
    def height(self) -> int:
        return int(self.chars.shape[0])

    def part(self, x: int, y: int, width: int = REST, height: int = REST) -> Canvas:
        """Return a window on the same cells."""
        window = np.s_[y : y + max(height, 0), x : x + max(width, 0)]
        cells = self.chars[window], self.inks[window], self.grounds[window]
        return Canvas(*cells, self.ascii, self.spots, self.x + x, self.y + y)

    def row(self, y: int) -> Canvas:
        return self.part(0, y, height=1)

    def tint(self, ground: str) -> None:
        self.grounds[:] = GROUND[ground]

    def clear(self, ground: str) -> None:
        self.chars[:] = SPACE
        self.tint(ground)

    def spot(self, kind: str, value: object = None) -> None:
        """Note on the frame what this area is."""
        self.spots.append(Spot(kind, value, self.x, self.y, self.width, self.height))

    def find(self, kind: str) -> Spot | None:
        """Return the frame's first spot of this kind."""
        return next((spot for spot in self.spots if spot.kind == kind), None)

    def length(self, line: Line | str) -> int:
        """Return the number of cells that the line would take."""
        texts = [line] if isinstance(line, str) else (text for text, _ in line)
        return sum(width_of(text, self.ascii) for text in texts)

    def cut(self, text: str, width: int) -> str:
        return shortened(text, width, self.ascii)

    def wrap(self, line: Line, margin: int = 0) -> list[Line]:
        return wrapped(line, self.width - 2 * margin, self.ascii)

    def write(self, x: int, y: int, line: Line) -> int:
        """Write a line, and return the column after it.

        One that does not fit ends in an ellipsis.
        """
        height, width = self.chars.shape
        if not (0 <= y < height and 0 <= x < width):
            return x
        text, inks = "", b""
        for words, ink in line:
            cells = in_cells(words, self.ascii)
            text += cells
            inks += bytes([INK[ink]]) * len(cells)
        if len(text.rstrip()) > width - x:
            text = text[: width - x - 1] + ellipsis(self.ascii)
        text = text[: width - x]
        end = x + len(text)
        self.chars[y, x:end] = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self.inks[y, x:end] = np.frombuffer(inks, np.uint8, len(text))
        return end

    def write_right(self, y: int, line: Line, margin: int = 0) -> None:
        self.write(max(self.width - margin - self.length(line), 0), y, line)

    def write_lines(self, x: int, y: int, lines: list[Line]) -> None:
        for k, line in enumerate(lines[: max(self.height - y, 0)]):
            self.write(x, y + k, line)

    def write_centred(self, line: Line) -> None:
        lines = self.wrap(line, 2)
        for y, each in enumerate(lines, max((self.height - len(lines)) // 2, 0)):
            self.write(max((self.width - self.length(each)) // 2, 0), y, each)

    def mend(self) -> None:
        """Blank what is left of any wide character that was half overwritten."""
        may_be_wide = (self.chars >= FIRST_WIDE) & ~np.isin(self.chars >> 8, NARROW_BLOCKS)
        codes = np.unique(self.chars[may_be_wide]).tolist()
        wide = np.isin(self.chars, [c for c in codes if get_character_cell_size(chr(c)) == 2])
        filler = self.chars == 0
        whole = wide[:, :-1] & filler[:, 1:]
        wide[:, :-1] &= ~whole
        filler[:, 1:] &= ~whole
        self.chars[wide | filler] = SPACE


class Box:
    """A border, with words let into its top and bottom."""

    def __init__(self, canvas: Canvas, title: str, focused: bool = False) -> None:
        ink = "heading" if focused else "faint"
        across, side, *corners = map(ord, in_cells("─│╭╮╰╯", canvas.ascii))
        end_rows = np.s_[:: max(canvas.height - 1, 1)]
        end_columns = np.s_[:: max(canvas.width - 1, 1)]
        canvas.chars[end_rows] = across
        canvas.chars[:, end_columns] = side
        canvas.chars[end_rows, end_columns] = np.reshape(corners, (2, 2))
        canvas.inks[end_rows] = canvas.inks[:, end_columns] = INK[ink]
        self.inner = canvas.part(1, 1, canvas.width - 2, canvas.height - 2)
        self.bottom = canvas.part(1, canvas.height - 1, canvas.width - 2)
        top = canvas.part(1, 0, canvas.width - 2, 1)
        end = top.write(1, 0, [(f" {title} ", "key" if focused else "strong")])
        if focused:
            top.part(1, 0, end - 1).tint("chosen")
        self.top = top.part(end, 0)  # what the title leaves of that edge

    def label(self, edge: Canvas, *choices: Line) -> None:
        """Write the first of the choices that fits, at the right of the top or bottom edge."""
        for line in choices:
            if line and edge.length(line) <= edge.width - 3:
                edge.write_right(0, [(" ", "text"), *line, (" ", "text")], 1)
                break
