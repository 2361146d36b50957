"""Tables in Excel workbooks."""

import io
import zipfile

import openpyxl
import pytest
from test_reading import NAMED, contents, read

from perceptron_lab import limits
from perceptron_lab.errors import InputError

ROWS = [["size", "mass", "kind"], [1.5, -2, "big cat"], [3, 4.25, "dog"]]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "rows",
    [
        ROWS,
        [[], [None, "Pets"], [], *([None, *row] for row in ROWS)],
        [ROWS[0], ["1,5", -2, "big cat"], [], [3, 4.25, "dog"]],
    ],
)
def test_a_sheet(rows):
    assert contents(read(workbook(rows))) == NAMED


def test_the_first_sheet_with_a_table_is_read_and_named():
    table = read(workbook([["Read me"]], ROWS, [[1, 2]]))
    assert contents(table) == NAMED
    assert "Sheet2" in table.notes[0]


def test_a_fault_names_the_sheets_row():
    table = read(workbook([[], [], *ROWS, ["1..5", 1, "dog"]]))
    assert "line 6, column 1 (size)" in table.columns[0].fault


def test_a_stray_far_cell_is_refused_before_room_is_made_for_it():
    with pytest.raises(InputError, match="stray cells"):
        read(workbook([*ROWS, *[[]] * 2_000, {"XFD": 1}]))


def test_a_workbook_that_unpacks_too_large(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000)
    with pytest.raises(InputError, match="too large"):
        read(workbook(ROWS))


def test_other_archives_and_damaged_workbooks():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", "1,2")
    with pytest.raises(InputError, match="Unpack it"):
        read(file.getvalue())
    with pytest.raises(InputError, match="damaged"):
        read(workbook(ROWS)[:-100])


def test_a_libreoffice_sheet():
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Pets">{rows}</table:table>')
    assert contents(read(file.getvalue())) == NAMED


def test_a_number_too_large_for_its_time_format_names_its_row():
    book = openpyxl.load_workbook(io.BytesIO(workbook([*ROWS, [1_700_000_000, 1, "dog"]])))
    book.worksheets[-1]["A4"].number_format = "[h]:mm:ss"
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match=r"row 4 .* Format its column as a number"):
        read(file.getvalue())
