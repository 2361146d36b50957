"""Where the table begins among a file's first rows, below any titles and the header."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile
from typing import NamedTuple

from perceptron_lab.data.reading.cells import is_number, is_word, looks_mistyped
from perceptron_lab.data.reading.header import differences, find_header, numeric_columns
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.table import Role, check_size
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, count, listing

SAMPLE = 100  # rows that decide the layout
SAMPLE_CELLS = 20_000  # or fewer rows, if they hold this many cells
# As in “Weights of cats”, “My pet table” and “Iris flower data”, but not “from to cost”.
_SENTENCE = (
    r".+ (of|for|from|with|by|about|the) .+|(The|My|Our|This) .+|[A-Z].+ data ?(set)?|.+ .+:"
)


class Layout(NamedTuple):
    """The shape of a table in its file."""

    width: int
    start: int  # the line of the first example
    names: list[str] | None = None
    notes: tuple[str, ...] = ()
    roles: list[Role | None] | None = None  # of the columns, in a format that declares them
    class_column: int | None = None  # a target that is declared to be classes, even if numbers


def sample(rows: Iterable[Row]) -> list[Row]:
    """The first rows that are not blank."""
    top, cells = [], 0
    for row in rows:
        if row.filled:
            top.append(row)
            cells += len(row.cells)
            if len(top) == SAMPLE or cells > SAMPLE_CELLS:
                break
    return top


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row, among rows with numbers if there are any."""
    rows = [row for row in rows if len(row.cells) > 1 and any(map(is_number, row.cells))] or rows
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_layout(rows: list[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """The layout of a `sample`. Where spaces separate the cells, a title's words are cells too."""
    if not rows:
        raise InputError("it is empty. Put one example on each line.")
    width = _filled_width(rows)
    check_size(0, width)
    even = [row for row in rows if row.fits(width)]
    titles = []
    if header is None and spaced and len(even) > 2 and _is_full_width_title(*even[:3]):
        del even[0]
        titles = [row for row in rows if row.line < even[0].line]
        rows = rows[len(titles) :]

    numeric = numeric_columns(even, width)
    top = find_header(even, numeric, header)
    if top:
        below = (row for row in rows if row.line > top.line)
        body = list(dropwhile(lambda row: _is_subheading(row, numeric), below))
    else:
        body = list(dropwhile(lambda row: _is_title(row, width, spaced), rows))
    if not body:
        raise InputError("it has no rows of data. Put one example on each line, below the names.")

    above = [row for row in rows if row.line < body[0].line and row is not top]
    names = top.cells[:width] if top else None
    notes = []
    if not top and header is not False and above and _is_all_words(above[-1]):
        last = above[-1]  # this may be a header with the wrong number of names
        if _lacks_index_name(last, body, width):
            names = ["", *above.pop().cells[: width - 1]]
            notes.append("The header is one name short, so the first column is a row index.")
        elif header or (not spaced and last.line + 1 == body[0].line):
            raise InputError(
                f"line {last.line} has {count(len(last.filled), 'name')}, but the rows have "
                f"{count(width, 'cell')}. Name every column, or skip the line with --header no."
            )
    if header and names is None:
        names = body.pop(0).cells[:width]
        if not body or len(names) < width:
            raise InputError("no header with rows below it was found. Leave out --header yes.")
    if skipped := [str(row.line) for row in titles + above]:
        noun = "lines" if len(skipped) > 1 else "line"
        notes.append(f"Skipped above the data: {noun} {listing(skipped)}.")
    if names:  # pandas calls a column that had no name “Unnamed: 0”
        names = [re.sub(r"^Unnamed: \d+$", "", clean(name)) for name in names]
    return Layout(width, body[0].line, names, tuple(notes))


def is_sentence(words: list[str]) -> bool:
    """Whether words between spaces read as a title or a remark, and not as names."""
    return re.fullmatch(_SENTENCE, " ".join(words[:30])) is not None


def _filled_width(rows: list[Row]) -> int:
    """The usual width, without the empty columns that trailing separators leave."""
    width = usual_width(rows)
    usual = (row.cells for row in rows if len(row.cells) in (width, width - 1))
    return max(j + 1 for cells in usual for j, cell in enumerate(cells) if cell.strip())


def _is_full_width_title(row: Row, second: Row, third: Row) -> bool:
    """Whether a first row is a title that happens to have as many words as there are columns."""
    numbers = sum(map(is_number, row.cells))
    if not is_word(row.cells[0]) or 2 * numbers >= len(row.cells):
        return False
    if numbers and is_word(second.cells[0]) and any(map(is_number, second.cells)):
        return False  # it may be an example, with a name in front
    stands_apart = second.line - row.line > third.line - second.line
    is_capitalised = row.cells[0].istitle() and "".join(row.cells[1:]).islower()
    return is_sentence(row.cells) or (stands_apart and (is_capitalised or numbers > 0))


def _is_title(row: Row, width: int, spaced: bool) -> bool:
    """Whether a row above all the examples is surely not a faulty one."""
    first, *rest = row.filled
    if not is_word(first) or looks_mistyped(first):
        return False
    if not rest:
        return width > 1
    if first.endswith(":") or row.fits(width):
        return first.endswith(":")
    numbers = sum(map(is_number, rest))
    is_dated = " " in first.strip() and len(rest) == 1  # Field trial, 2024
    return not numbers or is_dated or (spaced and 2 * numbers < len(rest))


def _is_all_words(row: Row) -> bool:
    return len(row.filled) > 1 and not any(map(is_number, row.cells))


def _is_subheading(row: Row, numeric: list[int]) -> bool:
    """Whether a row below the header holds units, or the names again."""
    words = sum(is_word(cell) for j, cell in enumerate(row.cells) if j in numeric)
    return words > 1 and not any(is_number(cell) or looks_mistyped(cell) for cell in row.cells)


def _lacks_index_name(row: Row, body: list[Row], width: int) -> bool:
    """Whether the row is R's header, which has no name above its column of row names."""
    index = [other.cells[0] for other in body]
    if len(row.filled) != width - 1 or len(set(index)) < len(index):
        return False
    steps = differences(index)
    counts_rows = steps <= {1} and index[0] in ("0", "1")
    rises = len(index) >= 10 and min(steps) > 0
    return counts_rows or rises or all(map(is_word, index))
