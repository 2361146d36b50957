"""A class's answers, as a spreadsheet or a form exports them."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from perceptron_lab.errors import InputError
from perceptron_lab.experiment import values
from perceptron_lab.explain.symbols import in_ascii
from perceptron_lab.homework.roster import HEADING, Names, text_rows
from perceptron_lab.text import count, listing

WIDE_DIGITS = str.maketrans(
    "０１２３４５６７８９．－／", "0123456789.-/"
)  # of East Asian keyboards
MOST_ROWS = 10_000


@dataclass(frozen=True)
class Submission:
    line: int
    name: str  # as it was typed
    student: str | None  # on the roster
    cells: dict[str, str]  # by the name of the blank


def words_of(heading: str) -> list[str]:
    return re.findall(r"[a-z]+|\d+", in_ascii(heading[:200]).lower())


def blank_named(heading: str, blanks: dict[str, str]) -> str | None:
    """A form may add to a heading, as in “Q4. Step 1, w0 (1 point)”."""
    words = words_of(heading)
    words = words[words.index("step") :] if "step" in words else []
    beginnings = (" ".join(words[:size]) for size in range(len(words), 2, -1))
    return next((blanks[words] for words in beginnings if words in blanks), None)


def number_in(cell: str) -> float | None:
    """None if it is no number. A cell holds only one, so a comma in it is a decimal mark."""
    text = cell.translate(WIDE_DIGITS).lstrip("'=").replace("–", "-")
    text = re.sub(r"^([-+−]) ", r"\1", text).replace(",", "" if "." in text else ".")
    try:
        return values.real(text)
    except InputError:
        return None


def submissions(
    text: str, name: str, students: list[str], blanks: Collection[str]
) -> tuple[list[Submission], list[str]]:
    """Every row under the headings, and notes for the teacher."""
    rows, known = text_rows(text, name), {" ".join(words_of(blank)): blank for blank in blanks}
    if len(rows) > MOST_ROWS:
        raise InputError(f"{name} has {len(rows):,} rows, past the limit of {MOST_ROWS:,}.")
    named = [[blank_named(cell, known) for cell in row.cells] for row in rows[:10]]
    if not any(map(any, named)):
        raise InputError(
            f"{name} has none of the headings of answers.csv, such as “{next(iter(blanks))}”."
        )
    top = max(range(len(named)), key=lambda k: sum(map(bool, named[k])))
    headings, body, columns = rows[top].cells, rows[top + 1 :], dict[str, int]()
    for k, blank in enumerate(named[top]):
        # A quiz adds columns such as “step 1 z [Score]” after the answer's own.
        if blank and columns.setdefault(blank, k) != k and headings[k] == headings[columns[blank]]:
            raise InputError(f"{name} has two columns for “{blank}”. Delete one.")
    for line, cells in body:
        if any(cells[len(headings) :]):
            raise InputError(
                f"{name}: line {line} has more cells than there are headings. "
                "Put quotes round any name or number that has a comma in it."
            )
    padded = [cells + [""] * (len(headings) - len(cells)) for _, cells in body]
    names, others = Names(students), [k for k, blank in enumerate(named[top]) if not blank]
    if not others:
        raise InputError(f"{name} has no column for the students' names.")

    def fitness(k: int) -> tuple[int, bool]:
        return sum(bool(names.find(row[k])) for row in padded), bool(HEADING.fullmatch(headings[k]))

    who = max(others, key=fitness)
    found = [
        Submission(line, row[who], names.find(row[who]), {b: row[k] for b, k in columns.items()})
        for (line, _), row in zip(body, padded, strict=True)
    ]
    absent = [blank for blank in blanks if blank not in columns]
    note = f"{name} lacks {count(len(absent), 'column')}, marked as blank: {listing(absent, 6)}."
    return found, [note] if absent else []
