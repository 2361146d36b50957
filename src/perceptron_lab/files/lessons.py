"""A lesson in a file, and the tables that came with it."""

import re
import stat
from functools import partial
from pathlib import Path
from typing import Any

from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.values import quoted
from perceptron_lab.files.reading import read_bytes
from perceptron_lab.lessons.lesson import Lesson, read_lesson
from perceptron_lab.lessons.starts import refuse_table
from perceptron_lab.text import clean
lazy from perceptron_lab.data.reading.tables import read_table


def open_lesson(document: dict[str, Any], path: str) -> Lesson:
    beside = refuse_table if path == "-" else partial(table_beside, Path(path))
    return read_lesson(document, open_table=beside)


def table_beside(lesson: Path, name: str) -> Table:
    """A table in the lesson's own folder. A lesson may be anyone's, so it can read no other."""
    if re.search(r"[/\\:]|^[.~]", name) or name != clean(name):
        raise InputError(
            f"“data” cannot be {quoted(name)}. Put the table in the lesson's own folder, and "
            "give only its name, such as marks.csv."
        )
    path = lesson.resolve().with_name(name)
    try:
        status = path.lstat()
    except OSError:
        raise InputError(f"there is no file called {quoted(name)} beside the lesson.") from None
    if not stat.S_ISREG(status.st_mode) or status.st_nlink > 1:
        raise InputError(f"{name} is a link, or not a file. Copy the table beside the lesson.")
    return read_table(read_bytes(str(path)), name)
