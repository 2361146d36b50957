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
LONGEST_STEM = 100  # bytes of a file's name
SAMPLE_LINES = 20  # from which the separator is guessed
TOP_ROWS = 5  # among which a roster's heading is looked for
NAME_HEADING = re.compile(
    r"(?i)#?\s*((student|pupil|full|first|last|family|given|user|sis|login)'?s?[ _.-]*)*"
    r"(names?|students?|pupils?|surname|ids?|number|no\.?|login|e-?mail( address)?"
    r"|nom|nombre|nome|naam)"
    r"( ?\(.*\))?:?"
)
LAST_NAME_FIRST = re.compile(r'[^,;\t"\d]+, [^,;\t"\d@]+')  # a line of a plain list
DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d")  # Windows has no files with these names
# A run of anything but spaces, controls and the punctuation of ASCII and Latin-1.
SAFE_IN_A_FILE_NAME = re.compile(r"[^\0-/:-@\[-`{-\xbf]+")


def text_rows(text: str, name: str) -> list[Row]:
    """Return the rows that have something in them. Every cell stays text."""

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
        """Count the top rows that it cuts into as many cells as one another."""
        widths = Counter(len(row.cells) for row in split(top, separator))
        return max((rows for width, rows in widths.items() if width > 1), default=0)

    # Excel's line “sep=;”, a Markdown fence and DOS's end-of-file mark are no rows.
    text = re.sub(r'(?im)\A"?sep=.*|^```.*', "", text.removesuffix("\x1a"))
    top = "\n".join(text.splitlines()[:SAMPLE_LINES])
    try:
        separator = max("\t;,|", key=evenness)
        return split(text, separator if evenness(separator) else ",")
    except csv.Error:
        raise InputError(f"{name} is no table, or has a quote that is not closed.") from None


def has_name_heading(row: Row) -> bool:
    return any(map(NAME_HEADING.fullmatch, row.cells))


def is_list_with_commas(text: str, rows: list[Row]) -> bool:
    """Whether each line is one name like “Lee, Ann”, and not two columns."""
    if rows and len(rows[0].filled) > 1 and has_name_heading(rows[0]):
        return False
    names = (
        line for line in text.splitlines() if line.strip() and not NAME_HEADING.fullmatch(line)
    )
    return all(map(LAST_NAME_FIRST.fullmatch, names))


def without_heading(rows: list[Row]) -> list[Row]:
    for k, row in enumerate(rows[:TOP_ROWS]):
        if has_name_heading(row):
            return rows[k + 1 :]
    # Any word is a heading, if it stands above student numbers or addresses.
    is_code = [bool(re.search(r"[\d@]", row.cells[0])) for row in rows]
    return rows[1:] if len(rows) > 2 and all(is_code[1:]) and not is_code[0] else rows


def names_in_roster(text: str, name: str) -> list[str]:
    """Return the first column that has anything in it, without its heading."""
    rows = text_rows(text, name)
    if is_list_with_commas(text, rows):
        rows = [Row(row.line, [", ".join(row.filled)]) for row in rows]
    first = min((row.cells.index(row.filled[0]) for row in rows), default=0)
    rows = without_heading([Row(row.line, row.cells[first:]) for row in rows])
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


def file_stems(students: list[str], reserved: str) -> list[str]:
    """Name each student's files: safely on every system, and unlike the others in any case."""
    taken, stems = {reserved}, []
    for student in students:
        plain = "-".join(SAFE_IN_A_FILE_NAME.findall(student.replace("'", "")))
        plain = plain.encode()[:LONGEST_STEM].decode(errors="ignore") or "student"
        stem = f"student-{plain}" if DEVICES.fullmatch(plain) else plain
        copies = 1
        while stem.casefold() in taken:
            copies += 1
            stem = f"{plain}-{copies}"
        taken.add(stem.casefold())
        stems.append(stem)
    return stems


def loosely(name: str) -> str:
    """Drop what a spreadsheet or a hurried student changes: case, and zeros before a number."""
    name = name.lstrip("'").replace("’", "'").casefold()
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", name)


class StudentFinder:
    """Finds a student from their name as it was typed."""

    def __init__(self, students: list[str]) -> None:
        self.exact = {f"'{student}": student for student in students}  # as our CSV escapes it
        self.exact |= {student: student for student in students}
        alike = Counter(map(loosely, students))
        self.loose = {loosely(name): name for name in students if alike[loosely(name)] == 1}

    def find(self, typed: str) -> str | None:
        return self.exact.get(typed) or self.loose.get(loosely(typed))
