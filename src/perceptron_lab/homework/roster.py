"""A class's names: read from a roster, found again among answers, and made into file names."""

import csv
import io
import re
from collections import Counter

from perceptron_lab.data.reading.rows import Row
from perceptron_lab.errors import InputError
from perceptron_lab.experiment.values import quoted
from perceptron_lab.text import clean

MOST_STUDENTS = 2000
MOST_BYTES = 50_000_000
LONGEST_NAME = 200
HEADING = re.compile(
    r"(?i)#?\s*((student|pupil|full|first|last|family|given|user|sis|login)'?s?[ _.-]*)*"
    r"(names?|students?|pupils?|surname|ids?|number|no\.?|login|e-?mail( address)?"
    r"|nom|nombre|nome|naam)"
    r"( ?\(.*\))?:?"
)
LAST_NAME_FIRST = re.compile(r'[^,;\t"\d]+, [^,;\t"\d@]+')  # a line of a plain list
DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # Windows has no files with these names


def text_rows(text: str, name: str) -> list[Row]:
    """The rows that have something in them. Every cell stays text."""

    def split(lines: str, separator: str) -> list[Row]:
        reader = csv.reader(
            io.StringIO(lines, newline=None), delimiter=separator, skipinitialspace=True
        )
        rows, first = [], 1
        for cells in reader:
            rows.append(Row(first, list(map(clean, cells))))
            first = reader.line_num + 1
        return [row for row in rows if row.filled]

    def evenness(separator: str) -> int:
        """How many of the top rows it cuts, into as many cells as one another."""
        widths = Counter(len(row.cells) for row in split(top, separator))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    text = re.sub(r'(?im)\A"?sep=.*|^```.*', "", text.removesuffix("\x1a"))
    top = "\n".join(text.splitlines()[:20])
    try:
        separator = max("\t;,|", key=evenness)
        return split(text, separator if evenness(separator) else ",")
    except csv.Error:
        raise InputError(f"{name} is no table, or has a quote that is not closed.") from None


def names_in_roster(text: str, name: str) -> list[str]:
    """The first column, without its heading."""
    rows = text_rows(text, name)
    listed = [line for line in text.splitlines() if line.strip() and not HEADING.fullmatch(line)]
    has_columns = any(
        len(row.filled) > 1 and any(map(HEADING.fullmatch, row.cells)) for row in rows[:1]
    )
    if all(map(LAST_NAME_FIRST.fullmatch, listed)) and not has_columns:
        rows = [Row(row.line, [", ".join(row.filled)]) for row in rows]
    first = min((next(k for k, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    rows = [Row(row.line, row.cells[first:]) for row in rows]
    headed = [k for k, row in enumerate(rows[:5]) if any(map(HEADING.fullmatch, row.cells))]
    is_code = [bool(re.search(r"[\d@]", row.cells[0])) for row in rows]
    if headed or (len(rows) > 2 and all(is_code[1:]) and not is_code[0]):
        rows = rows[headed[0] + 1 if headed else 1 :]
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(f"{name} names {len(rows):,} students. Give from 1 to {MOST_STUDENTS:,}.")
    lines: dict[str, int] = {}
    for line, (student, *_) in rows:
        if not 0 < len(student) <= LONGEST_NAME:
            raise InputError(f"{name}: line {line} has no student's name in its first column.")
        if lines.setdefault(student, line) != line:
            raise InputError(
                f"{name}: lines {lines[student]} and {line} both name {quoted(student)}. "
                "Make the first column tell them apart, as a student number does."
            )
    return list(lines)


def file_names(students: list[str], reserved: tuple[str, ...]) -> list[str]:
    """Each is safe on every system and in a shell, and unlike the others even in another case."""
    taken, found = set(reserved), []
    for student in students:
        plain = "-".join(re.findall(r"[^\0-/:-@\[-`{-\xbf]+", student.replace("'", "")))
        plain = plain.encode()[:100].decode(errors="ignore") or "student"
        stem, copies = f"student-{plain}" if DEVICES.fullmatch(plain) else plain, 1
        while stem.casefold() in taken:
            stem = f"{plain}-{(copies := copies + 1)}"
        taken.add(stem.casefold())
        found.append(stem)
    return found


def loosely(name: str) -> str:
    """Without what a spreadsheet or a hurried student changes: case, and zeros before a number."""
    name = name.lstrip("'").replace("’", "'").casefold()
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", name)


class Names:
    """Finds a student from their name as it was typed."""

    def __init__(self, students: list[str]) -> None:
        self.exact = {f"'{student}": student for student in students}
        self.exact |= {student: student for student in students}
        alike = Counter(map(loosely, students))
        self.loose = {loosely(name): name for name in students if alike[loosely(name)] == 1}

    def find(self, typed: str) -> str | None:
        return self.exact.get(typed) or self.loose.get(loosely(typed))
