"""A class's marks, and what the teacher should know of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from math import isfinite
from typing import Any, Literal

from perceptron_lab.explain.formats import Csv, Text
from perceptron_lab.homework.answers import Submission
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.marking import UNEXPLAINED, Marks, Mistake, mark
from perceptron_lab.text import count

MOST_SLIPS = 10  # in the list of the class's commonest
NO_NAME = "?"


@dataclass(frozen=True)
class Entry:
    """A row of the gradebook."""

    student: str
    out_of: int
    status: Literal["marked", "repeated", "missing", "unknown"]
    marks: Marks | None = None
    note: str = ""

    @property
    def mistakes(self) -> list[Mistake]:
        return self.marks.mistakes if self.marks else []

    @property
    def slips(self) -> list[str]:
        """The name of each slip that the student made, once."""
        return list(dict.fromkeys(mistake.slip for mistake in self.mistakes))

    @property
    def json_fields(self) -> dict[str, Any]:
        mistakes = [
            mistake._asdict() | ({} if isfinite(mistake.expected) else {"expected": None})
            for mistake in self.mistakes
        ]
        return {
            "student": self.student,
            "score": self.marks.score if self.marks else None,
            "out_of": self.out_of,
            "slips": self.slips,
            "status": self.status,
            "note": self.note,
            "mistakes": mistakes,
        }


def marked(student: str, exercise: Exercise, rows: list[Submission]) -> Entry:
    """Mark a student's rows. Of several, the last that has any answers counts."""
    marks_by_line = {row.line: mark(exercise, row.cells) for row in rows}
    answered = [row for row in rows if any(row.cells.values())]
    counted = (answered or rows)[-1].line
    marks, is_repeated, notes = marks_by_line[counted], len(rows) > 1, []
    if is_repeated:
        scores = (f"line {line} scores {each.score}" for line, each in marks_by_line.items())
        notes.append(f"Repeated: {', '.join(scores)}. Line {counted} counts.")
    if marks.followed:
        notes.append(f"{count(marks.followed, 'mark')} for right work after a slip.")
    if marks.blank:
        notes.append(f"{marks.blank:,} left blank.")
    out_of = len(exercise.blanks)
    return Entry(student, out_of, "repeated" if is_repeated else "marked", marks, " ".join(notes))


def entries(
    students: list[str], submissions: list[Submission], exercise_of: Callable[[str], Exercise]
) -> list[Entry]:
    """Return an entry for everyone on the roster, and then for each row that is nobody's."""
    rows_of: dict[str | None, list[Submission]] = {}
    for submission in submissions:
        rows_of.setdefault(submission.student, []).append(submission)
    out_of, found = len(exercise_of(students[0]).blanks), []
    for student in students:
        if student in rows_of:
            found.append(marked(student, exercise_of(student), rows_of[student]))
        else:
            found.append(Entry(student, out_of, "missing", note="Missing: no row has this name."))
    missing = [student for student in students if student not in rows_of]
    for row in rows_of.get(None, []):
        note = f"Unknown: line {row.line} names nobody on the roster."
        if close := get_close_matches(row.name, missing, 1):
            note += f" Is it {close[0]}?"
        found.append(Entry(row.name, out_of, "unknown", note=note))
    return found


def csv_table(found: list[Entry], style: Csv) -> str:
    """Write the file for a gradebook."""
    rows = [style.table_head(["student", "score", "out_of", "status", "slips", "note"])]
    for entry in found:
        score = str(entry.marks.score) if entry.marks else ""
        slips = "; ".join(entry.slips)
        cells = [entry.student, score, str(entry.out_of), entry.status, slips, entry.note]
        rows.append(style.row([style.escape(cell) for cell in cells]))
    return "".join(rows)


def table(found: list[Entry], style: Text) -> str:
    """Write each student's score and slips."""
    if isinstance(style, Csv):
        return csv_table(found, style)
    rows = []
    for entry in found:
        score = f"{entry.marks.score}/{entry.out_of}" if entry.marks else entry.status
        rows.append([entry.student or NO_NAME, score, ", ".join(entry.slips) or " "])
    return style.words_table(["student", "score", "slips"], rows)


def summary(found: list[Entry], style: Text) -> Iterator[str]:
    """Yield the mean score, the commonest slips, and the rows that the teacher should look into."""
    scores = [entry.marks.score for entry in found if entry.marks]
    text = f"Marked {count(len(scores), 'student')}."
    if scores:
        text += f" The mean score is {sum(scores) / len(scores):.1f} out of {found[0].out_of}."
    yield style.paragraph(text)
    counts = Counter(slip for entry in found for slip in entry.slips if slip != UNEXPLAINED.slip)
    if counts:
        rows = [[slip, str(students)] for slip, students in counts.most_common(MOST_SLIPS)]
        yield style.words_table(["commonest slips", "students"], rows)
    doubts = [[f"{e.student or NO_NAME}. {e.note}"] for e in found if e.status != "marked"]
    if doubts:
        yield style.paragraph("To look into:") + style.bullets(doubts)
