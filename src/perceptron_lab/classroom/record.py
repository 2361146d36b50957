"""The class's answers as CSV, for a teacher who has asked to keep them."""

import os
from datetime import datetime
from pathlib import Path

from perceptron_lab.errors import InputError
from perceptron_lab.explain.formats import Csv
from perceptron_lab.lessons.lesson import numbers_in
from perceptron_lab.text import clean

HEADER = "\ufefftime,student,name,question,round,answer,right,slip\n"  # the mark is for Excel
TOLD = "Answers are recorded."


class Record:
    def __init__(self, path: Path) -> None:
        """An earlier record is added to. No other file is touched."""
        self.path, self.fault = path, ""
        try:
            with open(path, "a+b", opener=private) as file:
                file.seek(0)
                start = file.readline(1000).decode(errors="replace")
                if not start:
                    file.write(HEADER.encode())
        except OSError as error:
            raise InputError(f"--record: {self.cannot(error)}") from None
        if start and start.strip("\ufeff\r\n") != HEADER.strip("\ufeff\n"):
            raise InputError(
                f"--record: {clean(path.name)} exists, and is not a record of answers. "
                "Use another name."
            )

    def cannot(self, error: OSError) -> str:
        return f"{clean(self.path.name)} cannot be written: {error.strerror}."

    def add(self, rows: list[tuple[object, ...]]) -> None:
        now = datetime.now().isoformat(" ", "seconds")
        text = "".join(",".join(map(cell, (now, *row))) + "\n" for row in rows)
        try:
            with open(self.path, "ab", opener=private) as file:
                file.write(text.encode())
        except OSError as error:
            self.fault = self.cannot(error)


def private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def cell(value: object) -> str:
    """A negative number stays a number. Other text is never left to run as a formula."""
    text = str(value)
    return text if numbers_in(text) == 1 and "/" not in text else Csv().escape(text)
