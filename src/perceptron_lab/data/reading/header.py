"""Which of a table's first rows, if any, holds the names of its columns."""

from itertools import pairwise, takewhile

from perceptron_lab.data.reading.cells import is_number, is_word, looks_mistyped
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

VOTERS = 15  # rows that decide whether a column holds numbers


def numeric_columns(rows: list[Row], width: int) -> list[int]:
    """The columns with no more words than numbers in the later rows, which cannot be titles."""
    later = rows[len(rows) // 2 :][-VOTERS:]
    numeric = []
    for j, cells in enumerate(zip(*(row.cells[:width] for row in later), strict=True)):
        numbers = sum(map(is_number, cells))
        if numbers == len(cells) or numbers >= max(1, sum(map(is_word, cells))):
            numeric.append(j)
    return numeric


def find_header(rows: list[Row], numeric: list[int], header: bool | None) -> Row | None:
    """The row of names, among rows of the table's width. `header` is what the user said."""
    if not rows or header is False:
        return None
    if not numeric:
        # Titles leave cells empty. A header leaves only the one above a row index.
        fullest = max(len(row.filled) for row in rows)
        first = next(row for row in rows if len(row.filled) + (not row.cells[0]) >= fullest)
        is_example = any(map(is_number, first.cells)) or _has_recurring_word(first, rows, [])
        return None if is_example else first
    leading = takewhile(lambda row: not _is_surely_example(row, numeric), rows)
    if named := [row for row in leading if _has_names(row, rows, numeric)]:
        # Titles, group names and units have fewer different cells than the names have.
        return max(reversed(named), key=lambda row: len(set(row.filled)))
    first = next((row for row in rows if len(row.filled) > 1), rows[0])
    return first if header is None and _numbers_are_names(first, rows, numeric) else None


def differences(cells: list[str]) -> set[int]:
    """The differences between successive whole numbers; just 0 if there are other cells."""
    if not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return {0}
    return {int(after) - int(before) for before, after in pairwise(cells)}


def _is_surely_example(row: Row, numeric: list[int]) -> bool:
    """Whether most of its numbers are there. In a line such as `Rows,150,,` they are not."""
    numbers = sum(is_number(row.cells[j]) for j in numeric)
    return 2 * numbers > len(numeric) and not row.cells[0].endswith(":")


def _has_names(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    """Whether it has words, and no numbers, in the columns of numbers."""
    cells = [row.cells[j] for j in numeric]
    words = [cell for cell in cells if is_word(cell)]
    if any(map(is_number, cells)) or all(map(looks_mistyped, words)):
        return False
    if len(words) > 1:
        return True
    # One word may be a title with empty cells after it, or a faulty cell of an example.
    is_title = len(row.filled) == 1 and row.cells[0] in words and len(rows[-1].filled) > 1
    return not is_title and not _has_recurring_word(row, rows, numeric)


def _has_recurring_word(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    """Whether one of its words is found again lower in that column, as a class would be."""
    below = [other.cells for other in rows if other.line > row.line and other.cells != row.cells]
    words = [(j, cell) for j, cell in enumerate(row.cells) if j not in numeric and cell.strip()]
    return any(cells[j] == word for j, word in words for cells in below)


def _numbers_are_names(row: Row, rows: list[Row], numeric: list[int]) -> bool:
    """Whether 0, 1, 2 or 2019, 2020 are names. Raises InputError if that cannot be told."""
    columns = [j for j in numeric if is_number(row.cells[j])]
    names = [row.cells[j] for j in columns]
    below = [other.cells for other in rows if other.line > row.line]
    if len(names) < 2 or not below or differences(names) != {1}:
        return False
    if not row.cells[0] and names[0] == below[0][0] == "0":
        return True  # as pandas writes an array, with its row index
    values = [cells[j] for cells in below for j in columns]
    fractions = sum(not value.lstrip("-").isdigit() for value in values)
    is_unlike_the_rest = len(below) > 4 and fractions > 0.75 * len(values)
    are_years = 1900 <= int(names[0]) <= 2100 and differences(values[: len(columns)]) != {1}
    if are_years or (is_unlike_the_rest and (len(names) > 2 or names[0] == "0")):
        raise InputError(
            f"line {row.line} ({listing([clean(cell) for cell in row.filled], 4)}) can be read "
            "two ways, as names or as an example. Say which with --header yes or --header no."
        )
    return False
