"""Weka's format: declared attributes, then rows with commas."""

import re

from perceptron_lab.data.reading.delimited import read_body
from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import Dialect, lines_of
from perceptron_lab.data.reading.size import check_size
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)


def read_arff(text: str, name: str) -> Table:
    names = []
    lines = enumerate(lines_of(text), 1)
    for _, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            names.append(clean("".join(attribute.groups(""))))
            check_size(0, len(names))
        elif line.strip().lower().startswith("@data"):
            break
    rows = ((number, line) for number, line in lines if line.strip()[:1] not in ("", "%"))
    start, first = next(rows, (0, ""))
    if not names or not first:
        raise InputError("an ARFF file needs @attribute lines, then @data and rows. Add them.")
    if first.lstrip().startswith("{"):
        raise InputError(f"line {start} is sparse ARFF, which is not read. Save it as CSV.")
    separator = "," if "," in first else "\t" if "\t" in first else " "
    dialect = Dialect(separator, quote='"' if '"' in first else "'")
    return read_body(text, name, dialect, Layout(len(names), start, names), "point")
