"""A class's answers, as a spreadsheet or a form exports them."""

import re
from dataclasses import dataclass
from math import nan

from perceptron_lab.data.reading.rows import Row
from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.homework.exercise import Blank
from perceptron_lab.homework.roster import NAME_HEADING, StudentFinder, text_rows
from perceptron_lab.text import count, listing

# What East Asian keyboards type, and the dash that a word processor makes of a minus.
PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．－／–", "0123456789.-/-")
MOST_ROWS = 10_000
TOP_ROWS = 10  # among which the headings are looked for
LONGEST_HEADING = 200  # characters that are read
FEWEST_WORDS = 3  # of a blank's name: step, its number, and a column

Words = tuple[str, ...]


@dataclass(frozen=True)
class Submission:
    """One row of answers."""

    line: int
    name: str  # as it was typed
    student: str | None  # on the roster
    cells: dict[str, str]  # by the name of the blank


def number_in(cell: str) -> float:
    """Read an answer, or return NaN. A cell has one number, so a comma may be a decimal mark."""
    text = cell.translate(PLAIN_DIGITS).lstrip("'=")
    text = re.sub(r"^([-+−]) ", r"\1", text).replace(",", "" if "." in text else ".")
    try:
        return values.real(text)
    except InputError:
        return nan


def words_of(heading: str) -> Words:
    return tuple(re.findall(r"[a-z]+|\d+", in_ascii(heading[:LONGEST_HEADING]).lower()))


def blank_named(heading: str, names: dict[Words, str]) -> str | None:
    """Find a blank's name in a heading. A form may add to it, as in “Q4. Step 1, w0 (1 point)”."""
    words = words_of(heading)
    if "step" not in words:
        return None
    words = words[words.index("step") :]
    for size in range(len(words), FEWEST_WORDS - 1, -1):
        if words[:size] in names:
            return names[words[:size]]
    return None


def find_headings(rows: list[Row], blanks: list[Blank], name: str) -> tuple[int, list[str | None]]:
    """Return the place of the row of headings, and the blank that each of its cells names."""
    names = {words_of(blank.name_on_sheet): blank.name for blank in blanks}
    names |= {words_of(blank.name): blank.name for blank in blanks}
    named = [[blank_named(cell, names) for cell in row.cells] for row in rows[:TOP_ROWS]]
    if not any(map(any, named)):
        raise InputError(
            f"{name} has none of the headings of answers.csv, such as “{blanks[0].name}”."
        )
    top = max(range(len(named)), key=lambda k: sum(map(bool, named[k])))
    return top, named[top]


def answer_columns(headings: list[str], named: list[str | None], name: str) -> dict[str, int]:
    """Return each blank's first column. A quiz adds later ones, such as “step 1 z [Score]”."""
    columns: dict[str, int] = {}
    for k, blank in enumerate(named):
        if blank is None:
            continue
        if blank in columns and headings[k] == headings[columns[blank]]:
            raise InputError(f"{name} has two columns for “{blank}”. Delete one.")
        columns.setdefault(blank, k)
    return columns


def padded(row: Row, width: int, name: str) -> Row:
    if any(row.cells[width:]):
        raise InputError(
            f"{name}: line {row.line} has more cells than there are headings. "
            "Put quotes round any name or number that has a comma in it."
        )
    return Row(row.line, row.cells + [""] * (width - len(row.cells)))


def submissions(
    text: str, name: str, students: list[str], blanks: list[Blank]
) -> tuple[list[Submission], list[str]]:
    """Read every row under the headings. Return the rows, and notes for the teacher."""
    rows = text_rows(text, name)
    if len(rows) > MOST_ROWS:
        raise InputError(f"{name} has {len(rows):,} rows, past the limit of {MOST_ROWS:,}.")
    top, named = find_headings(rows, blanks, name)
    headings = rows[top].cells
    columns = answer_columns(headings, named, name)
    body = [padded(row, len(headings), name) for row in rows[top + 1 :]]
    others = [k for k, blank in enumerate(named) if blank is None]
    if not others:
        raise InputError(f"{name} has no column for the students' names.")
    finder = StudentFinder(students)

    def likelihood_of_names(k: int) -> tuple[int, bool]:
        students_found = sum(finder.find(row.cells[k]) is not None for row in body)
        return students_found, bool(NAME_HEADING.fullmatch(headings[k]))

    name_column = max(others, key=likelihood_of_names)
    found = []
    for line, cells in body:
        answers = {blank: cells[k] for blank, k in columns.items()}
        found.append(Submission(line, cells[name_column], finder.find(cells[name_column]), answers))
    absent = [blank.name for blank in blanks if blank.name not in columns]
    note = f"{name} lacks {count(len(absent), 'column')}, marked as blank: {listing(absent, 6)}."
    return found, [note] if absent else []
