"""Weka's format: declared attributes, then rows with commas."""

import re

from perceptron_lab.data.reading.delimited import read_body
from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import SPACES, Dialect, lines_of
from perceptron_lab.data.table import Table, check_size
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean

# A quoted value, which begins a cell; or a comment, which may begin anywhere else.
_QUOTED_OR_COMMENT = re.compile(r"""(['"])(?<![^\s,{]['"])((?:\\.|(?!\1)[^\\\n])*+)\1|%.*""")
_ATTRIBUTE = re.compile(r'\s*@attribute\s+(?:"((?:[^"]|"")*+)"|([^\s{]+))\s*(\{?)', re.IGNORECASE)


def read_arff(text: str, name: str) -> Table:
    text = _QUOTED_OR_COMMENT.sub(_as_csv, text)
    names, is_nominal = [], False
    lines = enumerate(lines_of(text), 1)
    for _, line in lines:
        if attribute := _ATTRIBUTE.match(line):
            names.append(clean((attribute[1] or attribute[2] or "").replace('""', '"')))
            is_nominal = bool(attribute[3])
            check_size(0, len(names))
        elif line.strip().lower().startswith("@data"):
            break
    start, first = next(((number, line) for number, line in lines if line.strip()), (0, ""))
    if not names or not first:
        raise InputError("an ARFF file needs @attribute lines, then @data and rows. Add them.")
    if first.lstrip().startswith("{"):
        raise InputError(f"line {start} is sparse ARFF, which is not read. Save it as CSV.")
    layout = Layout(len(names), start, names, class_column=len(names) - 1 if is_nominal else None)
    unquoted = "".join(first.split('"')[::2])
    separator = "," if "," in unquoted else "\t" if "\t" in unquoted.strip() else SPACES
    return read_body(text, text.count("\n"), name, Dialect(separator), layout, "point")


def _as_csv(found: re.Match[str]) -> str:
    """Nothing for a comment, and a quoted value as the csv module quotes it."""
    if not found[1]:
        return ""
    value = re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], found[2])
    return '"' + value.replace('"', '""') + '"'
