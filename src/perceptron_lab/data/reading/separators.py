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
    voters = lines[len(lines) // 2 :][-30:]
    best = max(present, key=lambda separator: _score(_split(voters, separator)))
    return SPACES if best in ("\t", WIDE_SPACES) and _only_aligns(lines, best) else best


def _split(lines: list[str], separator: str) -> list[Row]:
    """Each line by itself, so that a quoted cell cut short spoils only one."""
    try:
        return [row for line in lines for row in rows_of([line], Dialect(separator))]
    except InputError:
        return []


def _score(rows: list[Row]) -> tuple[int, int, bool]:
    width = usual_width(rows)
    even = [row.cells for row in rows if len(row.cells) == width > 1]
    numeric = [cells for cells in even if any(map(is_number, cells))]
    return sum(not any(map(_is_uncut, cells)) for cells in numeric), len(numeric), bool(even)


def _is_uncut(cell: str) -> bool:
    """Whether the cell seems to be several, as 5;2 and 5 2 do."""
    if is_number(cell):
        return False
    return any(map(is_number, re.split(r"[,;|\t]", cell))) or any(
        is_number(left) and is_number(right) for left, right in pairwise(cell.split())
    )


def _only_aligns(lines: list[str], separator: str) -> bool:
    """Whether runs of the separator just pad the columns, and never mark an empty cell."""
    lines = [line for line in lines if separator in line]
    if separator == "\t" and not any("\t\t" in line for line in lines):
        return False
    cells = [[cell.strip() for cell in row.filled] for row in _split(lines, separator)]
    widths = {len(row) for row in cells if row}
    return len(widths) == 1 and cells == [row.cells for row in _split(lines, SPACES)]
