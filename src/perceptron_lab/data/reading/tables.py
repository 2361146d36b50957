"""A file's bytes, of whichever kind, read as a table."""

import re

from perceptron_lab.data.reading.cells import Decimal
from perceptron_lab.data.reading.delimited import read_delimited
from perceptron_lab.data.reading.source import decode
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as .xlsx or CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF": "a PDF document. Copy its table into a CSV file",
    b"{\\rtf": "rich text. Save it as plain text",
}


def read_table(
    data: bytes, name: str, *, header: bool | None = None, decimal: Decimal | None = None
) -> Table:
    """The table in a file. `header` and `decimal` settle what is otherwise worked out from it."""
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"{name} is {kind}.")
    text = None if data.startswith(b"PK\x03\x04") else decode(data, name)
    try:
        if text is not None:
            return _read_text(text, name, header, decimal)
        from perceptron_lab.data.reading.workbook import read_workbook

        return read_workbook(data, name, header, decimal)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read_text(text: str, name: str, header: bool | None, decimal: Decimal | None) -> Table:
    top = text[:4000]
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", top)) > max(2, len(top) // 20):
        raise InputError("it is a binary file, not a table. Save it as CSV in UTF-8, or .xlsx.")
    if (
        top.lstrip()
        .lower()
        .startswith(("<!doctype", "<html", "<?xml", '{"', "[{", "[[", "{\n", "[\n"))
    ):
        raise InputError("it is a web page, XML or JSON, not a table. Get the data as CSV.")
    if "@" in text and re.search(r"(?im)(^|\r)[ \t]*@(relation|attribute)\s", text[:200_000]):
        from perceptron_lab.data.reading.arff import read_arff

        return read_arff(text, name)
    # DOS ended a file with Ctrl-Z.
    return read_delimited(text.removesuffix("\x1a"), name, header, decimal)
