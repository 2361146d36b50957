"""Text split into lines, and lines into cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from perceptron_lab.errors import InputError

SPACES = " "  # as a separator: any run of spaces and tabs
WIDE_SPACES = "  "  # two or more, so that a name may hold one

_PIECE = 1 << 18  # characters split into lines at a time, and so the longest line
_LINE_END = re.compile(r"[\r\n]")
# A remark, a code fence or a rule. Without its space, #id or %fat may be a name.
_COMMENT = re.compile(r" *+(?:[#%]++(?: |$)|//|```|[+|: ]*+[-=]{3}[-=+|: ]*+$)")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'

    @property
    def delimiter(self) -> str:
        """The single character between the cells of a line that `regular` has passed."""
        return "\t" if self.separator == WIDE_SPACES else self.separator

    def regular(self, line: str) -> str:
        """The line without its alignment."""
        if self.separator == SPACES:
            return line.strip().replace("\t", " ").replace("\xa0", " ") + "\n"
        if self.separator == WIDE_SPACES:
            return re.sub(r"\s{2,}", "\t", line.strip()) + "\n"
        return line


def lines_of(text: str) -> Iterator[str]:
    """The lines, whatever ends them, without a second copy of the whole text."""
    return chain.from_iterable(io.StringIO(piece, newline=None) for piece in _pieces(text))


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def rows_of(lines: Iterable[str], dialect: Dialect, first: int = 1) -> Iterator[Row]:
    """A row for each line, or for several if a quoted cell runs on. A comment has no cells."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append("\n" if not taken and is_comment(line) else dialect.regular(line))
            yield taken[-1]

    try:
        for cells in _reader(feed(), dialect, strict=False):
            if len(taken) > 1:
                # A stray quote would swallow the rows below it unnoticed.
                list(_reader(taken, dialect, strict=True))
            yield Row(first, cells)
            first += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"line {first} has a quote that is not closed, or a very long cell. Correct the line."
        ) from None


def _reader(lines: Iterable[str], dialect: Dialect, strict: bool) -> Iterator[list[str]]:
    delimiter, quote = dialect.delimiter, dialect.quote
    return csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=strict
    )


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > 2 * _PIECE:
        end = _LINE_END.search(text, start + _PIECE, start + 2 * _PIECE)
        if end is None:
            raise InputError("a line is too long to be a row. Put each example on its own line.")
        stop = end.end() + text.startswith("\r\n", end.end() - 1)
        yield text[start:stop]
        start = stop
    yield text[start:]
