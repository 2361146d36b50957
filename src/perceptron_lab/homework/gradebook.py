"""A class's marks, and what the teacher should know of them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from math import isfinite
from typing import Any

from perceptron_lab.explain.formats import Csv, Text
from perceptron_lab.homework.answers import Submission
from perceptron_lab.homework.exercise import Exercise
from perceptron_lab.homework.marking import UNEXPLAINED, Marks, mark
from perceptron_lab.text import count


@dataclass(frozen=True)
class Entry:
    student: str
    out_of: int
    status: str  # marked, repeated, missing or unknown
    marks: Marks | None = None
    note: str = ""

    @property
    def slips(self) -> list[str]:
        return list(dict.fromkeys(m.slip for m in self.marks.mistakes)) if self.marks else []

    @property
    def fields(self) -> dict[str, Any]:
        mistakes = [
            mistake._asdict() | ({} if isfinite(mistake.expected) else {"expected": None})
            for mistake in (self.marks.mistakes if self.marks else ())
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
    """Of several rows, the last that has any answers counts."""
    every = [mark(exercise, row.cells) for row in rows]
    answered = [k for k, row in enumerate(rows) if any(row.cells.values())]
    marks, notes = every[counted := answered[-1] if answered else -1], []
    if len(rows) > 1:
        scores = (f"line {row.line} scores {m.score}" for row, m in zip(rows, every, strict=True))
        notes.append(f"Repeated: {', '.join(scores)}. Line {rows[counted].line} counts.")
    if marks.followed:
        notes.append(f"{count(marks.followed, 'mark')} for right work after a slip.")
    if marks.blank:
        notes.append(f"{marks.blank:,} left blank.")
    status = "repeated" if len(rows) > 1 else "marked"
    return Entry(student, len(exercise.blanks), status, marks, " ".join(notes))


def entries(
    students: list[str], submissions: list[Submission], exercise_of: Callable[[str], Exercise]
) -> list[Entry]:
    """Everyone on the roster, and then every row that belongs to nobody."""
    out_of, rows = len(exercise_of(students[0]).blanks), dict[str | None, list[Submission]]()
    for submission in submissions:
        rows.setdefault(submission.student, []).append(submission)
    missing = [student for student in students if student not in rows]
    found = [
        marked(student, exercise_of(student), rows[student])
        if student in rows
        else Entry(student, out_of, "missing", note="Missing: no row has this name.")
        for student in students
    ]
    for row in rows.get(None, []):
        close = "".join(f" Is it {name}?" for name in get_close_matches(row.name, missing, 1))
        note = f"Unknown: line {row.line} names nobody on the roster.{close}"
        found.append(Entry(row.name, out_of, "unknown", note=note))
    return found


def table(found: list[Entry], style: Text) -> str:
    """A row for each student. As CSV, it is the file for a gradebook."""
    scores = [str(entry.marks.score) if entry.marks else "" for entry in found]
    if isinstance(style, Csv):
        rows = (
            [
                style.escape(e.student),
                score,
                str(e.out_of),
                *map(style.escape, (e.status, "; ".join(e.slips), e.note)),
            ]
            for e, score in zip(found, scores, strict=True)
        )
        head = style.table_head(["student", "score", "out_of", "status", "slips", "note"])
        return head + "".join(map(style.row, rows))
    return style.words_table(
        ["student", "score", "slips"],
        [
            [
                e.student or "?",
                f"{score}/{e.out_of}" if score else e.status,
                ", ".join(e.slips) or " ",
            ]
            for e, score in zip(found, scores, strict=True)
        ],
    )


def to_look_into(found: list[Entry]) -> list[str]:
    return [f"{entry.student or '?'}. {entry.note}" for entry in found if entry.status != "marked"]


def summary(found: list[Entry], style: Text) -> Iterator[str]:
    scores = [entry.marks.score for entry in found if entry.marks]
    mean = (
        f" The mean score is {sum(scores) / len(scores):.1f} out of {found[0].out_of}."
        if scores
        else ""
    )
    yield style.paragraph(f"Marked {count(len(scores), 'student')}.{mean}")
    counts = Counter(slip for entry in found for slip in entry.slips if slip != UNEXPLAINED)
    if counts:
        rows = [[slip, str(students)] for slip, students in counts.most_common(10)]
        yield style.words_table(["commonest slips", "students"], rows)
    if doubts := to_look_into(found):
        yield style.paragraph("To look into:") + style.bullets([[doubt] for doubt in doubts])
