"""Files whose cells are wanted as they were typed: printouts, rosters and answers."""

from collections.abc import Iterator
from pathlib import Path

from perceptron_lab.data.reading.source import decode_with_notes, read_bytes
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how a zip file and an old Office file begin


def read_as_text(path: str, encoding: str | None, most_bytes: int) -> tuple[str, str]:
    """The file's name and text. A workbook's sheet comes as lines, with tabs between its cells."""
    name, data = "standard input" if path == "-" else clean(Path(path).name), read_bytes(path)
    if len(data) > most_bytes:
        raise InputError(f"{name} is larger than {most_bytes // 10**6} MB. Use a part of it.")
    if data.startswith(WORKBOOKS):
        return name, "".join(workbook_lines(data, name))
    return name, decode_with_notes(data, name, encoding)[0]


def workbook_lines(data: bytes, name: str) -> Iterator[str]:
    from perceptron_lab.data.reading.cells import notation_of
    from perceptron_lab.data.reading.workbook import _open, _rows

    try:
        for row in _rows(_open(data)[0], notation_of([], "point")):
            cells = (clean(cell).replace('"', '""') for cell in row.cells)
            yield "\t".join(f'"{cell}"' if '"' in cell else cell for cell in cells) + "\n"
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
