"""Files whose cells are wanted as they were typed: printouts, rosters and answers."""

from collections.abc import Iterator

from perceptron_lab.data.reading.decoding import decode_with_notes
from perceptron_lab.data.reading.tables import WORKBOOKS
from perceptron_lab.errors import InputError
from perceptron_lab.files.reading import read_bytes, shown_name
from perceptron_lab.text import clean
lazy from perceptron_lab.data.reading.workbook import text_rows


def read_as_text(path: str, encoding: str | None, most_bytes: int) -> tuple[str, str]:
    """The file's name and text. A workbook's sheet comes as lines, with a tab after each cell."""
    name, data = shown_name(path), read_bytes(path)
    if len(data) > most_bytes:
        raise InputError(f"{name} is larger than {most_bytes // 10**6} MB. Use a part of it.")
    if data.startswith(WORKBOOKS):
        return name, "".join(workbook_lines(data, name))
    return name, decode_with_notes(data, name, encoding)[0]


def workbook_lines(data: bytes, name: str) -> Iterator[str]:
    try:
        for row in text_rows(data):
            cells = (clean(cell).replace('"', '""') for cell in row.cells)
            yield "".join(f'"{cell}"\t' if '"' in cell else f"{cell}\t" for cell in cells) + "\n"
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
