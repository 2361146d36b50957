"""Where the table begins among a file's first rows, and whether it has a header."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, takewhile
from typing import NamedTuple

from perceptron_lab.data.reading.cells import is_number, is_word, looks_mistyped
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.reading.size import check_size
from perceptron_lab.data.table import Role
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, count, listing

SAMPLE = 100  # rows that decide the layout
# As in “Weights of cats”, “My pet table” and “Iris flower data”, but not “from to cost”.
_SENTENCE = (
    r".+ (of|for|from|with|by|about|the) .+|(The|My|Our|This) .+|[A-Z].+ data ?(set)?|.+ .+:"
)


class Layout(NamedTuple):
    width: int
    start: int  # the line of the first example
    names: list[str] | None = None
    notes: tuple[str, ...] = ()
    roles: list[Role | None] | None = None  # of the columns, in a format that declares them
    class_column: int | None = None  # a target that is declared to be classes, even if numbers


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells in a row, among rows with numbers if there are any."""
    rows = [row for row in rows if len(row.cells) > 1 and any(map(is_number, row.cells))] or rows
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_layout(rows: list[Row], header: bool | None, *, spaced: bool = False) -> Layout:
    """The layout of rows, none of them blank. If `spaced`, a title's words are cells too."""
    if not rows:
        raise InputError("it is empty. Put one example on each line.")
    width = _width(rows)
    check_size(0, width)
    even = [row for row in rows if row.fits(width)]
    if header is None and len(even) > 2 and _is_heading(even[0], even[1], even[2], spaced):
        titles, rows, even = rows[: rows.index(even[1])], rows[rows.index(even[1]) :], even[1:]
    else:
        titles = []
    numeric = _numeric_columns(even, width)
    top = _header(even, numeric, header)
    body = [row for row in rows if not top or row.line > top.line]
    if top:  # a line of units, or the names again, may lie below it
        body = body[len(list(takewhile(lambda row: _is_subheading(row, numeric), body))) :]
    else:
        body = body[len(list(takewhile(lambda row: _is_title(row, width, spaced), body))) :]
    if not body:
        raise InputError("it has no rows of data. Put one example on each line, below the names.")
    above = [row for row in rows if row.line < body[0].line and row is not top]
    names = top.cells[:width] if top else None
    notes = []
    if not top and header is not False and above and _is_all_words(above[-1]):
        last = above[-1]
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
    return Layout(width, body[0].line, names and [_name(cell) for cell in names], tuple(notes))


def is_sentence(words: list[str]) -> bool:
    """Whether words between spaces read as a title or a remark, and not as names."""
    return re.fullmatch(_SENTENCE, " ".join(words[:30])) is not None


def sample(rows: Iterable[Row]) -> list[Row]:
    """The first rows that are not blank; fewer if they are very wide."""
    top, cells = [], 0
    for row in rows:
        if row.filled:
            top.append(row)
            cells += len(row.cells)
            if len(top) == SAMPLE or cells > 20_000:
                break
    return top


def _width(rows: list[Row]) -> int:
    """Without the empty columns that trailing separators leave."""
    width = usual_width(rows)
    ends = (
        max(j for j, cell in enumerate(row.cells) if cell.strip()) + 1
        for row in rows
        if len(row.cells) == width or len(row.cells) == width - 1
    )
    return max(ends)


def _is_heading(row: Row, second: Row, third: Row, spaced: bool) -> bool:
    """Whether a first row is a title that happens to have as many words as there are columns."""
    if (
        not spaced
        or not is_word(row.cells[0])
        or 2 * sum(map(is_number, row.cells)) >= len(row.cells)
    ):
        return False
    stands_apart = second.line - row.line > third.line - second.line
    has_number = any(map(is_number, row.cells))
    if has_number and is_word(second.cells[0]) and any(map(is_number, second.cells)):
        return False  # it may be an example, with a name in front
    is_capitalised = row.cells[0].istitle() and "".join(row.cells[1:]).islower()
    return is_sentence(row.cells) or (stands_apart and (is_capitalised or has_number))


def _numeric_columns(rows: list[Row], width: int) -> list[int]:
    later = rows[len(rows) // 2 :][-15:]
    columns = list(zip(*(row.cells[:width] for row in later), strict=True))
    return [
        j
        for j, cells in enumerate(columns)
        if (numbers := sum(map(is_number, cells)))
        and (numbers == len(cells) or numbers >= sum(map(is_word, cells)))
    ]


def _header(rows: list[Row], numeric: list[int], header: bool | None) -> Row | None:
    """The row of names, among rows of the table's width."""
    if not rows or header is False:
        return None
    if not numeric:
        # Titles and the names of groups leave cells empty.
        fullest = max(len(row.filled) for row in rows)
        first = next(row for row in rows if len(row.filled) + (not row.cells[0]) >= fullest)
        unique = not any(map(is_number, first.cells)) and not _label_recurs(first, rows, [])
        return first if unique else None
    leading = list(takewhile(lambda row: not _is_example(row, numeric), rows))
    named = [row for row in leading if _is_names(row, rows, numeric)]
    if named:
        # Titles, group names and units have fewer different cells than the names have.
        return max(reversed(named), key=lambda row: len(set(row.filled)))
    first = next((row for row in rows if len(row.filled) > 1), rows[0])
    return first if header is None and _numbers_are_names(first, rows, numeric) else None


def _is_example(row: Row, numeric: list[int]) -> bool:
    """Beyond doubt: a line such as `Rows,150,,` is not."""
    cells = [row.cells[j] for j in numeric]
    return 2 * sum(map(is_number, cells)) > len(cells) and not row.cells[0].endswith(":")


def _is_names(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    cells = [row.cells[j] for j in numeric]
    words = [cell for cell in cells if is_word(cell)]
    if any(map(is_number, cells)) or not words:
        return False
    if len(words) > 1:
        return not all(map(looks_mistyped, words))
    # One word may be one mistyped number, or a title with empty cells after it.
    is_title = len(row.filled) == 1 and row.cells[0] in words and len(rows[-1].filled) > 1
    return not (is_title or looks_mistyped(words[0]) or _label_recurs(row, rows, numeric))


def _label_recurs(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    below = [other.cells for other in rows if other.line > row.line and other.cells != row.cells]
    return any(
        j not in numeric and cell.strip() and any(cells[j] == cell for cells in below)
        for j, cell in enumerate(row.cells)
    )


def _numbers_are_names(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    """Columns may be named 0, 1, 2, as pandas does, or by years."""
    counted = [j for j in numeric if is_number(row.cells[j])]
    names = [row.cells[j] for j in counted]
    below = [other.cells for other in rows if other.line > row.line]
    if len(names) < 2 or not below or _steps(names) != {1}:
        return False
    if not row.cells[0] and names[0] == below[0][0] == "0":
        return True
    fractions = sum(not cells[j].lstrip("-").isdigit() for cells in below for j in counted)
    unlike = len(below) > 4 and 4 * fractions > 3 * len(below) * len(counted)
    years = 1900 <= int(names[0]) <= 2100 and _steps([below[0][j] for j in counted]) != {1}
    if years or (unlike and (len(names) > 2 or names[0] == "0")):
        raise InputError(
            f"line {row.line} ({listing([clean(cell) for cell in row.filled], 4)}) can be read "
            "two ways, as names or as an example. Say which with --header yes or --header no."
        )
    return False


def _is_title(row: Row, width: int, spaced: bool) -> bool:
    """Whether a row above all the examples is surely not a faulty one."""
    first, *rest = row.filled
    if not is_word(first) or looks_mistyped(first):
        return False
    if not rest:
        return width > 1
    numbers = sum(map(is_number, rest))
    if row.fits(width):
        return first.endswith(":")
    dated = " " in first.strip() and len(rest) == 1  # Field trial, 2024
    return not numbers or dated or first.endswith(":") or (spaced and 2 * numbers < len(rest))


def _is_all_words(row: Row) -> bool:
    return len(row.filled) > 1 and not any(map(is_number, row.cells))


def _is_subheading(row: Row, numeric: list[int]) -> bool:
    words = sum(is_word(cell) for j, cell in enumerate(row.cells) if j in numeric)
    return words > 1 and not any(is_number(cell) or looks_mistyped(cell) for cell in row.cells)


def _lacks_index_name(row: Row, body: list[Row], width: int) -> bool:
    """R writes no name above its row names, which are all different."""
    index = [other.cells[0] for other in body]
    if len(row.filled) != width - 1 or len(set(index)) < len(index):
        return False
    steps = _steps(index)
    counts = steps <= {1} and index[0] in ("0", "1")
    return counts or (len(index) > 9 and min(steps) > 0) or all(map(is_word, index))


def _steps(cells: list[str]) -> set[int]:
    """The differences between successive whole numbers; just 0 if there are other cells."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return {0}
    return {int(after) - int(before) for before, after in pairwise(cells)}


def _name(cell: str) -> str:
    return re.sub(r"^Unnamed: \d+$", "", clean(cell))
