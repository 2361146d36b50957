"""Which character separates the cells."""

import re
from itertools import pairwise

from perceptron_lab.data.reading.cells import is_number
from perceptron_lab.data.reading.layout import usual_width
from perceptron_lab.data.reading.rows import SPACES, WIDE_SPACES, Dialect, Row, rows_of
from perceptron_lab.errors import InputError

# The earlier wins a tie: the later ones also turn up inside numbers and names.
SEPARATORS = ("\t", ";", "|", ",", WIDE_SPACES, SPACES)


def find_separator(lines: list[str]) -> str:
    """The separator that cuts most of these lines into equal rows of whole values."""
    text = "".join(lines)
    present = [s for s in SEPARATORS if s in text or (s == SPACES and "\t" in text)]
    if len(present) < 2:
        return present[0] if present else ","
    # The top lines may be titles, so they have no vote.
    most = max(3, min(30, 20_000 // max(map(len, lines))))  # fewer, if they are long
    voters = lines[len(lines) // 2 :][-most:]
    best = max(present, key=lambda separator: _score(_split(voters, separator)))
    if best == WIDE_SPACES or (best == "\t" and "\t\t" in text):
        return _simplest_alignment([line for line in lines if best in line], best)
    return best


def _split(lines: list[str], separator: str) -> list[Row]:
    """Each line by itself, so that a quoted cell cut short spoils only one."""
    try:
        return [row for line in lines for row in rows_of([line], Dialect(separator))]
    except InputError:
        return []


def _score(rows: list[Row]) -> tuple[int, int, bool]:
    """How well the rows are cut. The first count matters most, and the others break ties."""
    width = usual_width(rows)
    even = [row.cells for row in rows if len(row.cells) == width > 1]
    numeric = [cells for cells in even if any(map(is_number, cells))]
    well_cut = [cells for cells in numeric if not any(map(_is_uncut, cells))]
    return len(well_cut), len(numeric), bool(even)


def _is_uncut(cell: str) -> bool:
    """Whether the cell seems to be several, as 5;2 and 5 2 do."""
    if is_number(cell):
        return False
    return any(map(is_number, re.split(r"[,;|\t]", cell))) or any(
        is_number(left) and is_number(right) for left, right in pairwise(cell.split())
    )


def _simplest_alignment(lines: list[str], separator: str) -> str:
    """Where runs of the separator only pad the columns, they mark no empty cells."""
    lines = [line for line in lines if len(line) < 50_000]
    cells = [[cell.strip() for cell in row.filled] for row in _split(lines, separator)]
    if len({len(row) for row in cells}) == 1:
        for spaces in (SPACES, WIDE_SPACES):
            if cells == [row.cells for row in _split(lines, spaces)]:
                return spaces
    return separator
