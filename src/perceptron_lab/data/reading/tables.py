"""A file's bytes, of whichever kind, read as a table."""

import re
from dataclasses import replace

from perceptron_lab.data.reading.cells import Decimal
from perceptron_lab.data.reading.decoding import decode_with_notes
from perceptron_lab.data.reading.delimited import read_delimited
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
lazy from perceptron_lab.data.reading.arff import read_arff
lazy from perceptron_lab.data.reading.libsvm import read_libsvm
lazy from perceptron_lab.data.reading.workbook import read_workbook

WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how a zip file and an old Office file begin
_OTHER_FORMATS = {
    rb"MATLAB \d\.\d MAT-file|Octave-1-[LB]|# Created by Octave.*\s+# name: (?s:.*)# name: ": (
        "a MATLAB or Octave .mat file. Load it there, and export a table with "
        "dlmwrite('data.csv', [X y], 'precision', 17), using your own names for X and y"
    ),
    rb"\x93NUMPY": "a NumPy array. Export it with numpy.savetxt('data.csv', array, delimiter=',')",
    rb"PAR1\x15": "a Parquet file. Export it as CSV",
    rb"\x1f\x8b": "compressed with gzip. Unpack it first",
    rb"%PDF": "a PDF document. Copy its table into a CSV file",
    rb"\{\\rtf": "rich text. Save it as plain text",
}
_MARKUP = ("<!doctype", "<html", "<?xml", '{"', "[{", "[[", "{\n", "[\n")
_ARFF = r"(?im)^[ \t]*@(relation|attribute)\s"
# Comments, and rows whose features are all zero, may come before the first index:value.
_LIBSVM = (
    r"([ \t]*+(#.*+|[-+.\deE]*+)[ \t]*+\n)*+"
    r" *+[-+.\deE]++([ \t]++(\d++|qid):[-+.\deE]++)++[ \t]*+(#.*+)?\n"
)


def read_table(
    data: bytes,
    name: str,
    *,
    header: bool | None = None,
    decimal: Decimal | None = None,
    encoding: str | None = None,
    separator: str | None = None,
) -> Table:
    """The table in a file. The keywords settle what is otherwise worked out from the file."""
    for signature, kind in _OTHER_FORMATS.items():
        if re.match(signature, data):
            raise InputError(f"{name} is {kind}.")
    is_workbook = data.startswith(WORKBOOKS)
    text, notes = ("", ()) if is_workbook else decode_with_notes(data, name, encoding)
    try:
        if is_workbook:
            return read_workbook(data, name, header, decimal)
        table = _read_text(text, name, header, decimal, separator)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return replace(table, notes=notes + table.notes)


def _read_text(
    text: str, name: str, header: bool | None, decimal: Decimal | None, separator: str | None
) -> Table:
    text = text.removesuffix("\x1a")  # DOS ended a file with Ctrl-Z
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text += "" if text.endswith("\n") else "\n"
    top = text[:4000]
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", top)) > max(2, len(top) // 20):
        raise InputError(
            "it is a binary file, not a table. Save it as CSV or .xlsx, or if it is text, "
            "name its encoding with --encoding."
        )
    if top.lstrip().lower().startswith(_MARKUP):
        raise InputError("it is a web page, XML or JSON, not a table. Get the data as CSV.")
    if "@" in text and re.search(_ARFF, text[:200_000]):
        return read_arff(text, name)
    if ":" in top and re.match(_LIBSVM, text):
        return read_libsvm(text, name)
    return read_delimited(text, name, header, decimal, separator)
