"""An exercise as pages: the sheet with its blanks, and the key."""

from collections.abc import Iterator
from typing import Any

from perceptron_lab.explain.formats import Csv, Text, column_widths
from perceptron_lab.explain.mathematics import Math
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.homework.exercise import Exercise, WorkedColumn
from perceptron_lab.homework.question import definitions, instructions, task
from perceptron_lab.text import exact

MOST_COLUMNS = 15  # across a page. A wider table is turned, with a column for each step.
STEPS_ACROSS = 6  # in a turned table, where the start counts as one
BLANK_WIDTH = 7  # characters
# What a cell may hold besides a number. An empty cell is a blank to fill in.
NOT_ASKED, NOTHING = "-", " "


def shown_columns(exercise: Exercise) -> list[WorkedColumn]:
    """Leave out α, if it is the same at every step."""
    alpha_varies = exercise.setup.settings.decay or exercise.run.edits
    return [column for column in exercise.columns if alpha_varies or column.quantity != "alpha"]


def in_symbols(name: str) -> str:
    """Set a column of the data as mathematics, if its name is a symbol such as x1 or f."""
    is_symbol = name in ("f", "x", "y") or feature_name(name) != name
    return Math(feature_name(name)) if is_symbol else name


def headings(exercise: Exercise, style: Text) -> list[str]:
    worked = shown_columns(exercise)
    if style.symbols:
        return [*map(in_symbols, exercise.given_names), *(Math(c.heading) for c in worked)]
    return [*exercise.given_names, *(column.plain_heading for column in worked)]


def is_turned(exercise: Exercise, style: Text) -> bool:
    """Whether the table has a column for each step, in place of a row."""
    columns = len(exercise.given_names) + len(shown_columns(exercise))
    is_wide = exercise.setup.layout.is_network or columns > MOST_COLUMNS
    return is_wide and not isinstance(style, Csv)


def given_texts(exercise: Exercise) -> list[list[str]]:
    return [[f"{value:.15g}" for value in row] for row in exercise.given]


def start_row(exercise: Exercise) -> list[str]:
    """Return a row like a step's, which has only the start weights."""
    weights = exercise.setup.settings.weights
    worked = [
        exact(weights[column.place]).replace("−", "-") if column.quantity == "w" else NOTHING
        for column in shown_columns(exercise)
    ]
    return ["start", *[NOTHING] * (len(exercise.given_names) - 1), *worked]


def table(exercise: Exercise, style: Text, is_key: bool) -> str:
    def cell(row: int, column: WorkedColumn) -> str:
        if exercise.is_asked(exercise.steps[row], column):
            return exercise.answer_text(row, column) if is_key else ""
        return exercise.answer_text(row, column) if column.quantity == "alpha" else NOT_ASKED

    names, columns = headings(exercise, style), shown_columns(exercise)
    rows = [
        given + [cell(row, column) for column in columns]
        for row, given in enumerate(given_texts(exercise))
    ]
    if not is_turned(exercise, style):
        return style.table(names, rows)
    labels = [NOTHING, *names[1:]]
    steps = [start_row(exercise), *([f"step {number}", *cells] for number, *cells in rows)]
    tables = []
    for first in range(0, len(steps), STEPS_ACROSS):
        head, *body = zip(labels, *steps[first : first + STEPS_ACROSS], strict=True)
        tables.append(style.table(head, body))
    return "".join(tables)


def begin(exercise: Exercise, style: Text) -> str:
    """Begin a document, on paper that is wide enough for the table."""
    if is_turned(exercise, style):
        return style.begin(1 + STEPS_ACROSS)
    names, given = headings(exercise, style), len(exercise.given_names)
    given_width = sum(column_widths([names[:given], *given_texts(exercise)]))
    return style.begin(len(names), given_width + BLANK_WIDTH * (len(names) - given))


def sheet(exercise: Exercise, style: Text, title: str) -> Iterator[str]:
    """Yield the parts of the page to hand out."""
    yield style.heading(title)
    yield style.prose(task(exercise))
    yield style.bullets(list(definitions(exercise.setup)))
    yield from map(style.prose, instructions(exercise, with_start=not is_turned(exercise, style)))
    yield table(exercise, style, is_key=False)


def key(exercise: Exercise, style: Text, title: str, command: str) -> Iterator[str]:
    """Yield the parts of the page with the answers. `command` prints the full working."""
    yield style.heading(title)
    yield style.paragraph("For the full working:") + style.command(command)
    yield table(exercise, style, is_key=True)
    if ending := exercise.run.ending:
        yield style.prose([f"{ending.status.capitalize()}. {ending.reason}"])


def json_fields(exercise: Exercise) -> dict[str, Any]:
    question = [task(exercise), *definitions(exercise.setup), *instructions(exercise)]
    return {
        "question": list(map("".join, question)),
        "columns": exercise.given_names + [column.name for column in exercise.columns],
        "answers": [
            given + [exercise.answer(row, column) for column in exercise.columns]
            for row, given in enumerate(exercise.given)
        ],
    }
