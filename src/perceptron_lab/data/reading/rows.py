"""Text split into blocks of lines, and lines into cells. Every line ends in a newline."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from perceptron_lab.errors import InputError

SPACES = " "  # as a separator: any run of spaces and tabs
WIDE_SPACES = "  "  # two or more, so that a name may hold one
LONGEST_LINE = 1 << 18
FIRST_BLOCK = 1 << 13  # short, because it only has to show which columns hold numbers
# A remark, a code fence or a rule. But #id, %fat and “# of rooms” are names.
COMMENT = re.compile(r"(?m)^ *+(?:[#%]++(?: (?![Oo]f )|$)|//|```|[+|: ]*+[-=]{3}[-=+|: ]*+$)")


class Row(NamedTuple):
    """The cells of one row, and the line of the file on which it begins."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def fits(self, width: int) -> bool:
        """Whether it has this many cells, apart from empty ones at its end."""
        return len(self.cells) >= width and not "".join(self.cells[width:]).strip()


class Dialect(NamedTuple):
    """How a line is split: at one character, at SPACES or at WIDE_SPACES."""

    separator: str

    @property
    def delimiter(self) -> str:
        """The single character between the cells of a line that is without padding."""
        return "\t" if self.separator == WIDE_SPACES else self.separator

    @property
    def is_spaced(self) -> bool:
        return self.separator in (SPACES, WIDE_SPACES)

    def without_padding(self, line: str) -> str:
        if self.separator == SPACES:
            return line.strip().replace("\t", " ").replace("\xa0", " ") + "\n"
        if self.separator == WIDE_SPACES:
            return re.sub(r"\s{2,}", "\t", line.strip()) + "\n"
        return line


def blocks_of(text: str, size: int, start: int = 0) -> Iterator[str]:
    """Whole lines, about `size` characters at a time, and not cut inside a quoted cell."""
    wanted = min(size, FIRST_BLOCK)
    while start < len(text):
        stop = _line_end(text, start + wanted)
        is_quoted = '"' in text[start:stop] and text.count('"', start, stop) % 2 == 1
        while is_quoted and (quote := text.find('"', stop, start + wanted + LONGEST_LINE)) >= 0:
            stop = _line_end(text, quote)
            is_quoted = text.count('"', quote, stop) % 2 == 0
        yield text[start:stop]
        start, wanted = stop, size


def lines_of(text: str, start: int = 0) -> Iterator[str]:
    """The lines, without a second copy of the whole text."""
    return chain.from_iterable(map(io.StringIO, blocks_of(text, 1 << 16, start)))


def rows_of(lines: Iterable[str], dialect: Dialect, first: int = 1) -> Iterator[Row]:
    """A row for each line, or for several if a quoted cell runs on. A comment has no cells."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            is_comment = not taken and COMMENT.match(line)
            taken.append("\n" if is_comment else dialect.without_padding(line))
            yield taken[-1]

    def reader(lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=dialect.delimiter, skipinitialspace=True, strict=strict)

    try:
        for cells in reader(feed(), strict=False):
            if len(taken) > 1:
                list(reader(taken, strict=True))  # or a stray quote would swallow the rows below
            yield Row(first, cells)
            first += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"line {first} has a quote that is not closed, or a very long cell. Correct the line."
        ) from None


def _line_end(text: str, at: int) -> int:
    end = text.find("\n", min(at, len(text) - 1)) + 1
    if end - at > LONGEST_LINE:
        raise InputError("a line is too long to be a row. Put each example on its own line.")
    return end
