"""A table in a workbook of Excel or LibreOffice."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from perceptron_lab import limits
from perceptron_lab.data.reading.builder import TableBuilder
from perceptron_lab.data.reading.cells import Decimal, Notation, notation_of
from perceptron_lab.data.reading.layout import SAMPLE, find_layout, sample
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.table import Table, check_size
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

BLOCK = 100_000  # cells held as text at a time
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}  # of .xlsx, .xlsb and .ods
# A cell with contents; one that is only styled closes its own tag.
_CELL = re.compile(rb"""\sr=["']([A-Za-z]+)(\d{1,20})["'][^<>]*+(?<!/)>""")


def read_workbook(data: bytes, name: str, header: bool | None, decimal: Decimal | None) -> Table:
    sheet, notes = _open(data)
    check_size(0, sheet.width)
    typed = (cell for _, cells in islice(_numbered_rows(sheet), SAMPLE) for cell in cells)
    notation = notation_of((cell for cell in typed if isinstance(cell, str)), decimal)
    rows = _rows(sheet, notation)
    top = sample(rows)
    layout = find_layout(top, header)
    layout = layout._replace(notes=notes + layout.notes)
    table = TableBuilder(layout, notation, sheet.total_height + 1)
    rows = chain((row for row in top if row.line >= layout.start), rows)
    while block := list(islice(rows, BLOCK // layout.width)):
        table.add_rows(block)
    return table.finish(name)


def text_rows(data: bytes) -> Iterator[Row]:
    """The sheet's cells as they would be typed, with nothing made of them."""
    return _rows(_open(data)[0], notation_of([], "point"))


def _open(data: bytes) -> tuple[CalamineSheet, tuple[str, ...]]:
    """The first visible sheet with a table in it, and a note if there are others."""
    try:
        if data.startswith(b"PK"):
            _check_unpacked(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheet = next((s for s in map(book.get_sheet_by_name, names) if s.width > 1), None)
            # A file of targets has only one column.
            sheet = sheet or next((s for s in map(book.get_sheet_by_name, names) if s.width), None)
    except InputError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # a panic in calamine is not an Exception
        raise InputError(
            "it is a damaged or password-protected workbook, or another kind of Office file. "
            "Save the table as .xlsx or CSV."
        ) from None
    if sheet is None:
        raise InputError("no sheet has a table. Give each feature and the target a column.")
    note = f"Read the sheet “{clean(sheet.name)}”. To read another, move it to the front."
    return sheet, (note,) if len(names) > 1 else ()


def _check_unpacked(data: bytes) -> None:
    """Refuse what calamine would need too much memory for: it cannot be stopped midway."""
    too_large = InputError("the workbook is too large once unpacked. Save the table as CSV.")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _MAIN_PARTS.isdisjoint(archive.namelist()):
            raise InputError("it is an archive, not a workbook. Unpack it, or save as CSV.")
        if sum(part.file_size for part in archive.infolist()) > limits.FILE_BYTES:
            raise too_large
        longest = uses = 0
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if part.filename.lower().endswith("sharedstrings.xml"):
                starts = (match.start() for match in re.finditer(rb"<si\b|\Z", xml))
                longest = max((b - a for a, b in pairwise(starts)), default=0)
            uses += xml.count(b't="s"')
            if _area(xml) > limits.CELLS:
                raise InputError(
                    f"a sheet spans more than {limits.CELLS:,} cells. "
                    "Delete stray cells far from the table, or save the table as CSV."
                )
        if longest * uses > 4 * limits.FILE_BYTES:  # each use of a shared text is a copy
            raise too_large


def _area(xml: bytes) -> int:
    """The cells from A1 to the farthest one, all of which calamine makes room for."""
    height = width = 0
    for start in range(0, len(xml), 1 << 20):
        if found := _CELL.findall(xml, start, start + (1 << 20) + 1000):
            letters, digits = zip(*found, strict=True)
            height = max(height, *map(int, set(digits)))
            width = max(width, *map(_column_number, set(letters)))
    return height * width


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters[:9].upper())))


def _numbered_rows(sheet: CalamineSheet) -> Iterator[tuple[int, Sequence[object]]]:
    line = 0
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield line, cells
    except OverflowError, ValueError:
        raise InputError(
            f"row {line + 1} has a number that is formatted as a date or a time, and is too large "
            "for one. Format its column as a number."
        ) from None


def _rows(sheet: CalamineSheet, notation: Notation) -> Iterator[Row]:
    """Every cell as it would be typed in the notation of the sheet's text cells."""
    point = "," if notation.decimal == "comma" else "."

    def as_text(cell: object) -> str:
        text = str(cell)
        return text.removesuffix(".0").replace(".", point) if isinstance(cell, float) else text

    for line, cells in _numbered_rows(sheet):
        yield Row(line, list(map(as_text, cells)))
