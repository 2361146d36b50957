"""A block of regular lines, split and converted by numpy."""

from collections.abc import Sequence

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.reading.cells import SWAP_POINT_AND_COMMA, Decimal
from perceptron_lab.data.reading.columns import within_limit
from perceptron_lab.data.reading.rows import COMMENT, SPACES, WIDE_SPACES, Dialect

USUAL_GAPS = ("NA", "?", "N/A", "NULL", "null")


def load_block(
    text: str, dialect: Dialect, decimal: Decimal, numeric: list[bool]
) -> list[Floats | Sequence[str]] | None:
    """The block's columns, or None unless each line is a row with numbers where `numeric` says."""
    if not any(numeric) or text.isspace() or (not numeric[0] and COMMENT.search(text)):
        return None
    if '"' in text and (text.count('"') % 2 or (dialect.separator != SPACES and ' "' in text)):
        return None  # numpy would not see these quotes as the csv module does
    delimiter = dialect.delimiter
    if dialect.separator == WIDE_SPACES:
        text = "".join(map(dialect.without_padding, text.split("\n")[:-1]))
    if delimiter != SPACES and text.count(delimiter, 0, text.find("\n")) == len(numeric):
        text = text.replace(delimiter + "\n", "\n")  # a separator after the last cell
    if decimal == "comma":
        text = text.translate(SWAP_POINT_AND_COMMA)
        delimiter = delimiter.translate(SWAP_POINT_AND_COMMA)

    fields = _load(text, delimiter, numeric)
    fields = fields or _load(_with_gaps_as_nan(text, delimiter), delimiter, numeric)
    numbers = np.array([field for field in fields if field.dtype == float])
    if not fields or not within_limit(numbers) or np.isnan(numbers).all(axis=0).any():
        return None  # a row of only gaps may be a blank line
    return [field if field.dtype == float else _words(field, decimal) for field in fields]


def _load(text: str, delimiter: str, numeric: list[bool]) -> list[np.ndarray]:
    """An array for each column, or none if numpy refuses a line or skips one."""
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


def _words(field: np.ndarray, decimal: Decimal) -> list[str]:
    """A column of text, with its points and commas as they were in the file."""
    cells: list[str] = field.tolist()
    if decimal == "comma":
        return "\n".join(cells).translate(SWAP_POINT_AND_COMMA).split("\n")
    return cells


def _with_gaps_as_nan(text: str, delimiter: str) -> str:
    """The text with nan, which numpy can read, in place of the usual missing values."""
    if '"' in text and delimiter in "".join(text.split('"')[1::2]):
        return text
    for gap in USUAL_GAPS if delimiter == SPACES else ("", *USUAL_GAPS):
        if gap[:1] in text:
            text = "nan".join(_split_at_cell(text, gap, delimiter))
    return text


def _split_at_cell(text: str, cell: str, delimiter: str) -> list[str]:
    """The text between the cells that are just this. A regular expression takes far longer."""
    data = f"\n{text}".encode()
    codes = np.frombuffer(data, np.uint8)
    is_edge = (codes == ord(delimiter)) | (codes == ord("\n"))
    precedes_cell = is_edge[: -len(cell) - 1] & is_edge[len(cell) + 1 :]
    for i, letter in enumerate(cell, 1):
        precedes_cell &= codes[i : i + len(precedes_cell)] == ord(letter)
    stops = (np.flatnonzero(precedes_cell) + 1).tolist()
    starts = [1, *(stop + len(cell) for stop in stops)]
    return [data[start:stop].decode() for start, stop in zip(starts, [*stops, None], strict=True)]
