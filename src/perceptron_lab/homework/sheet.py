"""An exercise as pages: the sheet with its blanks, and the key."""

from collections.abc import Iterator
from typing import Any

from perceptron_lab.explain.formats import Csv, Text
from perceptron_lab.explain.mathematics import Math
from perceptron_lab.explain.symbols import feature_name
from perceptron_lab.homework.exercise import Column, Exercise
from perceptron_lab.homework.question import definitions, instructions, task
from perceptron_lab.text import exact

WIDEST = 15  # columns across a page. A wider table is turned, with a column for each step.
STEPS_ACROSS = 5
NOT_ASKED = "-"


def shown_columns(exercise: Exercise) -> list[tuple[int, Column]]:
    """Without α, where it is the same at every step."""
    varies = exercise.setup.settings.decay or exercise.run.edits
    return [(k, c) for k, c in enumerate(exercise.columns) if varies or c.quantity != "alpha"]


def headings(exercise: Exercise, style: Text) -> list[str]:
    def given(name: str) -> str:
        is_symbol = name in ("f", "x", "y") or feature_name(name) != name
        return Math(feature_name(name)) if style.symbols and is_symbol else name

    worked = (Math(c.heading) if style.symbols else c.name for _, c in shown_columns(exercise))
    return [*map(given, exercise.given_names), *worked]


def is_turned(exercise: Exercise, style: Text) -> bool:
    is_wide = exercise.setup.layout.is_network or len(headings(exercise, style)) > WIDEST
    return is_wide and not isinstance(style, Csv)


def table(exercise: Exercise, style: Text, is_key: bool) -> str:
    def cell(row: int, k: int, column: Column) -> str:
        answer = exercise.rounded(exercise.answers[row][k])
        if exercise.is_asked(exercise.steps[row], column):
            return answer if is_key else ""
        return answer if column.quantity == "alpha" else NOT_ASKED

    names, columns = headings(exercise, style), shown_columns(exercise)
    rows = [
        [f"{value:.15g}" for value in given] + [cell(row, *column) for column in columns]
        for row, given in enumerate(exercise.given)
    ]
    if not is_turned(exercise, style):
        return style.table(names, rows)
    weights = exercise.setup.settings.weights
    start = [" "] * len(exercise.given_names) + [
        exact(weights[c.place]).replace("−", "-") if c.quantity == "w" else " " for _, c in columns
    ]
    steps = [["start", *start[1:]], *([f"step {row[0]}", *row[1:]] for row in rows)]
    tables = []
    for first in range(0, len(steps), STEPS_ACROSS + 1):
        head, *body = zip([" ", *names[1:]], *steps[first:][: STEPS_ACROSS + 1], strict=True)
        tables.append(style.table(head, body))
    return "".join(tables)


def begin(exercise: Exercise, style: Text) -> str:
    """The start of a document, on paper that is wide enough."""
    if is_turned(exercise, style):
        return style.begin(STEPS_ACROSS + 2)
    names, given = headings(exercise, style), len(exercise.given_names)
    longest = [
        max(len(f"{v:.15g}") for v in column) for column in zip(*exercise.given, strict=True)
    ]
    widths = [max(len(name), size) for name, size in zip(names, longest, strict=False)]
    return style.begin(len(names), sum(widths) + 7 * (len(names) - given))


def sheet(exercise: Exercise, style: Text, title: str) -> Iterator[str]:
    yield style.heading(title)
    yield style.prose(task(exercise))
    yield style.bullets(list(definitions(exercise.setup)))
    yield from map(style.prose, instructions(exercise, not is_turned(exercise, style)))
    yield table(exercise, style, is_key=False)


def key(exercise: Exercise, style: Text, title: str, command: str) -> Iterator[str]:
    """`command` prints the full working."""
    yield style.heading(title)
    yield style.paragraph("For the full working:") + style.command(command)
    yield table(exercise, style, is_key=True)
    if ending := exercise.run.ending:
        yield style.prose([f"{ending.status.capitalize()}. {ending.reason}"])


def fields(exercise: Exercise) -> dict[str, Any]:
    """For JSON."""
    question = [task(exercise), *definitions(exercise.setup), *instructions(exercise)]
    return {
        "question": list(map("".join, question)),
        "columns": exercise.given_names + [column.name for column in exercise.columns],
        "answers": [a + b for a, b in zip(exercise.given, exercise.answers, strict=True)],
    }
