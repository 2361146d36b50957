"""The class's answers as CSV, for a teacher who has asked to keep them."""

import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from perceptron_lab.classroom.polls.poll import Poll
from perceptron_lab.errors import InputError
from perceptron_lab.explain.formats import Csv
from perceptron_lab.lessons.answers import count_numbers
from perceptron_lab.text import clean
from perceptron_lab.ui.tutor import Attempt

RECORDING_NOTICE = "Answers are recorded."
BYTE_ORDER_MARK = "\ufeff"  # tells Excel that the file is UTF-8


class Row(NamedTuple):
    """One answer: the columns of the record that follow the time."""

    student: int
    name: str
    question: str
    round: int | str  # empty for an answer in a lesson
    answer: str
    right: str  # yes, no, or empty for an opinion
    slip: str


HEADER = ",".join(("time", *Row._fields))


class Record:
    """A file of answers. An earlier record is added to, and no other kind of file is touched."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.fault = ""  # why a write has failed
        try:
            with open(path, "a+b", opener=open_privately) as file:
                file.seek(0)
                first_line = file.readline(2 * len(HEADER)).decode(errors="replace")
                if not first_line:
                    file.write(f"{BYTE_ORDER_MARK}{HEADER}\n".encode())
        except OSError as error:
            raise InputError(f"--record: {self.describe(error)}") from None
        if first_line and first_line.strip(f"{BYTE_ORDER_MARK}\r\n") != HEADER:
            raise InputError(
                f"--record: {clean(path.name)} exists, and is not a record of answers. "
                "Use another name."
            )

    def describe(self, error: OSError) -> str:
        return f"{clean(self.path.name)} cannot be written: {error.strerror}."

    def add_votes(self, poll: Poll, names: Mapping[int, str]) -> None:
        """Add each student's last answer. `names` is by the number of the seat."""
        question, rows = poll.question, []
        for seat, vote in sorted(poll.votes.items()):
            name, answer = names.get(seat, ""), question.in_words(vote.answer)
            right = "" if question.answer is None else yes_if_right(vote.slip)
            rows.append(Row(seat, name, question.words, poll.round, answer, right, vote.slip or ""))
        self.add(rows)

    def add_attempt(self, seat: int, name: str, title: str, attempt: Attempt) -> None:
        """Add an answer that a student gave in a lesson, on their own copy."""
        page, right = f"{title}, page {attempt.page + 1}", yes_if_right(attempt.slip)
        self.add([Row(seat, name, page, "", attempt.typed, right, attempt.slip or "")])

    def add(self, rows: list[Row]) -> None:
        now = datetime.now().isoformat(" ", "seconds")
        text = "".join(",".join(map(as_cell, (now, *row))) + "\n" for row in rows)
        try:
            with open(self.path, "ab", opener=open_privately) as file:
                file.write(text.encode())
        except OSError as error:
            self.fault = self.describe(error)


def yes_if_right(slip: str | None) -> str:
    return "yes" if slip is None else "no"


def open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def as_cell(value: object) -> str:
    """Text that a spreadsheet will not run as a formula. A negative number stays a number."""
    text = str(value)
    is_plain_number = count_numbers(text) == 1 and "/" not in text
    return text if is_plain_number else Csv().escape(text)
