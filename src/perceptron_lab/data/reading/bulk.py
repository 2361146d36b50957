"""The quick way through a long file: numpy splits and converts a regular batch of lines."""

from collections.abc import Sequence

import numpy as np

from perceptron_lab.arrays import Floats
from perceptron_lab.data.reading.columns import Gatherer, within_limit
from perceptron_lab.data.reading.rows import SPACES, WIDE_SPACES, Dialect, is_comment


def split_in_bulk(
    lines: list[str], dialect: Dialect, columns: list[Gatherer]
) -> list[Floats | Sequence[str]] | None:
    """The batch's columns; None if any line needs a closer look, as the first batch always does."""
    if not columns[0].length or not _is_regular(lines, dialect):
        return None
    if dialect.separator == WIDE_SPACES:
        lines = [dialect.regular(line) for line in lines]
    kinds = ["f8" if column.plain else "O" for column in columns]
    try:
        grid = np.loadtxt(
            lines,
            dtype=np.dtype([("", kind) for kind in kinds]),
            delimiter=None if dialect.separator == SPACES else dialect.delimiter,
            quotechar=dialect.quote,
            comments=None,
            ndmin=1,
        )
    except ValueError:
        return None
    fields = [grid[field] for field in grid.dtype.names or ()]
    split = [field.tolist() if field.dtype == object else field.copy() for field in fields]
    usable = all(within_limit(field) for field in split if isinstance(field, np.ndarray))
    return split if usable and len(grid) == len(lines) else None


def _is_regular(lines: list[str], dialect: Dialect) -> bool:
    """Whether numpy and the csv module would see the same rows."""
    text = "".join(lines)
    if any(mark in text for mark in "#%/`") and any(map(is_comment, lines)):
        return False
    if dialect.quote in text:
        spaced_quote = dialect.separator != SPACES and f" {dialect.quote}" in text
        if spaced_quote or lines[-1].count(dialect.quote) % 2:
            return False
    return all(line.strip(',;|" \t\n-=') for line in lines)
