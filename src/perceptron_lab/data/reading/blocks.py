"""A block of regular lines, split and converted by numpy."""

from collections.abc import Sequence

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.reading.body import TableBuilder
from perceptron_lab.data.reading.cells import SWAP_POINT_AND_COMMA
from perceptron_lab.data.reading.columns import within_limit
from perceptron_lab.data.reading.rows import COMMENT, SPACES, WIDE_SPACES, Dialect

USUAL_GAPS = ("", "NA", "?", "N/A", "NULL", "null")


def load_block(
    text: str, dialect: Dialect, table: TableBuilder
) -> list[Floats | Sequence[str]] | None:
    """The block's columns, if each line is a row with numbers where the last block had them."""
    numeric = [column.expects_numbers for column in table.columns]
    if not any(numeric) or text.isspace() or (not numeric[0] and COMMENT.search(text)):
        return None
    if '"' in text and (text.count('"') % 2 or (dialect.separator != SPACES and ' "' in text)):
        return None  # numpy would not see these quotes as the csv module does
    delimiter = dialect.delimiter
    if dialect.separator == WIDE_SPACES:
        text = "".join(map(dialect.without_padding, text.split("\n")[:-1]))
    if delimiter != SPACES and text.count(delimiter, 0, text.find("\n")) == len(numeric):
        text = text.replace(delimiter + "\n", "\n")  # a separator after the last cell
    swap = SWAP_POINT_AND_COMMA if table.notation.decimal == "comma" else None
    if swap:
        text, delimiter = text.translate(swap), delimiter.translate(swap)

    fields = _load(text, delimiter, numeric)
    fields = fields or _load(_with_nan(text, delimiter), delimiter, numeric)
    if not fields:
        return None
    columns: list[Floats | Sequence[str]] = []
    is_blank = np.ones(len(fields[0]), np.bool_)
    for field, is_numeric in zip(fields, numeric, strict=True):
        if is_numeric:
            columns.append(values := field.copy())
            is_blank = is_blank & np.isnan(values) if is_blank.any() else is_blank
            if not within_limit(values):
                return None
        else:
            cells = field.tolist()
            columns.append("\n".join(cells).translate(swap).split("\n") if swap else cells)
    return None if is_blank.any() else columns


def _load(text: str, delimiter: str, numeric: list[bool]) -> list[np.ndarray]:
    lines = text.split("\n")[:-1]
    try:
        rows = np.loadtxt(
            lines,
            dtype=np.dtype([("", float if each else object) for each in numeric]),
            delimiter=None if delimiter == SPACES else delimiter,
            quotechar='"',
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return []
    return [rows[name] for name in rows.dtype.names or ()] if len(rows) == len(lines) else []


def _with_nan(text: str, delimiter: str) -> str:
    """The text with nan, which numpy can read, in place of the usual gaps."""
    if '"' in text and delimiter in "".join(text.split('"')[1::2]):
        return text
    for gap in USUAL_GAPS[1:] if delimiter == SPACES else USUAL_GAPS:
        if gap[:1] in text:
            text = "nan".join(_split_at_cell(text, gap, delimiter))
    return text


def _split_at_cell(text: str, cell: str, delimiter: str) -> list[str]:
    """The text between the cells that are just this. A regular expression takes far longer."""
    data = f"\n{text}".encode()
    codes = np.frombuffer(data, np.uint8)
    is_edge = (codes == ord(delimiter)) | (codes == ord("\n"))
    found = is_edge[: -len(cell) - 1] & is_edge[len(cell) + 1 :]
    for i, letter in enumerate(cell, 1):
        found &= codes[i : i + len(found)] == ord(letter)
    stops = (np.flatnonzero(found) + 1).tolist()
    starts = [1, *(stop + len(cell) for stop in stops)]
    return [data[start:stop].decode() for start, stop in zip(starts, [*stops, None], strict=True)]
