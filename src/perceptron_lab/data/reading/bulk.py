"""The quick way through a long file: numpy splits and converts a regular batch of lines."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.reading.cells import SWAP_MARKS
from perceptron_lab.data.reading.columns import Gatherer, within_limit
from perceptron_lab.data.reading.rows import SPACES, WIDE_SPACES, Dialect, is_comment


def split_in_bulk(
    lines: list[str], dialect: Dialect, columns: list[Gatherer]
) -> list[Floats | Sequence[str]] | None:
    """The batch's columns; None if any line needs a closer look, as the first batch always does."""
    text = "".join(lines)
    if not columns[0].length or not _is_regular(text, lines, dialect):
        return None
    if dialect.separator == WIDE_SPACES:
        text = "".join(map(dialect.regular, lines))
    delimiter = dialect.delimiter
    if delimiter != SPACES and lines[0].count(delimiter) == len(columns):
        text = text.replace(delimiter + "\n", "\n")  # a separator after the last cell
    if commas := columns[0].notation.mark == "comma":
        text, delimiter = text.translate(SWAP_MARKS), delimiter.translate(SWAP_MARKS)
    for gap in set().union(*(column.gaps for column in columns)):
        text = _fill(text, gap, delimiter, dialect.quote)
    try:
        grid = np.loadtxt(
            text.split("\n"),
            dtype=np.dtype([("", "f8" if column.plain else "O") for column in columns]),
            delimiter=None if dialect.separator == SPACES else delimiter,
            quotechar=dialect.quote,
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return None
    split: list[Floats | Sequence[str]] = []
    for field in (grid[name] for name in grid.dtype.names or ()):
        if field.dtype == object:
            cells = field.tolist()
            split.append("\n".join(cells).translate(SWAP_MARKS).split("\n") if commas else cells)
        elif within_limit(field):
            split.append(field.copy())
    return split if len(split) == len(columns) and len(grid) == len(lines) else None


def _is_regular(text: str, lines: list[str], dialect: Dialect) -> bool:
    """Whether numpy and the csv module would see the same rows."""
    if any(mark in text for mark in "#%/`") and any(map(is_comment, lines)):
        return False
    if dialect.quote in text:
        spaced_quote = dialect.separator != SPACES and f" {dialect.quote}" in text
        if spaced_quote or lines[-1].count(dialect.quote) % 2:
            return False
    return all(map(str.strip, lines, repeat(',;|"-=: \t\n\xa0'))) and not text.isspace()


def _fill(text: str, gap: str, delimiter: str, quote: str) -> str:
    """The text with nan, which numpy reads, for each cell that is this gap."""
    quoted = "".join(text.split(quote)[1::2]) if quote in text else ""
    if delimiter in quoted or (delimiter == SPACES and not gap):
        return text
    # Searching bytes with numpy is several times quicker than a regular expression.
    data, mark = b"\n%b\n" % text.rstrip("\n").encode(), gap.encode()
    codes = np.frombuffer(data, np.uint8)
    edge = (codes == ord(delimiter)) | (codes == ord("\n"))
    found = edge[: -len(mark) - 1] & edge[len(mark) + 1 :]
    for i, code in enumerate(mark, 1):
        found &= codes[i : i + len(found)] == code
    cuts = (np.flatnonzero(found) + 1).tolist()
    starts = [1, *(cut + len(mark) for cut in cuts)]
    return b"nan".join(data[a:b] for a, b in zip(starts, [*cuts, None], strict=True)).decode()
