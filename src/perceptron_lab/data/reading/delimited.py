"""A table in text, with a separator between its cells."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from operator import length_hint

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.reading.body import Body
from perceptron_lab.data.reading.bulk import split_in_bulk
from perceptron_lab.data.reading.cells import Decimal, is_ambiguous, is_word, notation_of
from perceptron_lab.data.reading.layout import SAMPLE, Layout, find_layout, sample
from perceptron_lab.data.reading.rows import Dialect, Row, is_comment, lines_of, rows_of
from perceptron_lab.data.reading.separators import find_separator
from perceptron_lab.data.reading.size import check_size, most_rows
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean


def read_delimited(
    text: str, name: str, header: bool | None, decimal: Decimal | None, separator: str | None
) -> Table:
    line_count = max(text.count("\n"), text.count("\r") if "\r" in text else 0)
    if line_count > 3 * limits.ROWS:  # room for blank lines
        raise InputError(
            f"it has {line_count:,} lines, and the limit is {limits.ROWS:,} rows. Use a sample."
        )
    if stated := re.match(r'"?sep=([,;|\t ])"?[,;\t]*(?=[\r\n])', text, re.IGNORECASE):
        text, dialect = text[stated.end() :], Dialect(stated[1])
    else:
        filled = (line for line in lines_of(text) if line.strip(",; \t\n") and not is_comment(line))
        dialect = Dialect(separator or find_separator(list(islice(filled, SAMPLE))))
    top = sample(rows_of(lines_of(text), dialect))
    layout = find_layout(top, header, spaced=dialect.separator.startswith(" "))
    if layout.names is None and header is None:
        layout = layout._replace(names=_commented_names(text, dialect, layout))
    if line_count > most_rows(layout.width) + SAMPLE:
        _refuse_early(text, dialect, layout)
    return read_body(text, name, dialect, layout, decimal)


def read_body(
    text: str, name: str, dialect: Dialect, layout: Layout, decimal: Decimal | None
) -> Table:
    """The table whose layout is known."""
    top = sample(rows_of(islice(lines_of(text), layout.start - 1, None), dialect, layout.start))
    marked = [cell for row in top for cell in row.cells if "." in cell or "," in cell]
    # Where semicolons separate cells, a point often groups thousands.
    if dialect.separator == ";" and not decimal and marked and all(map(is_ambiguous, marked)):
        note = f"Read the point in {clean(marked[0])} as decimal. If not so, use --decimal comma."
        layout = layout._replace(notes=layout.notes + (note,) * ("." in marked[0]))
    body = Body(layout, notation_of(marked, decimal))
    lines, first = islice(lines_of(text), layout.start - 1, None), layout.start
    while batch := list(islice(lines, body.batch_rows)):
        if columns := split_in_bulk(batch, dialect, body.columns):
            body.add_columns(np.arange(first, first + len(batch)), columns)
        else:
            body.add_rows(_whole_rows(batch, lines, dialect, first))
        first += len(batch)
    return body.table(name)


def _whole_rows(
    batch: list[str], rest: Iterator[str], dialect: Dialect, first: int
) -> Iterator[Row]:
    """The batch's rows. If the last runs on in a quoted cell, its lines are added to the batch."""
    unread = iter(batch[:])

    def more() -> Iterator[str]:
        for line in rest:
            batch.append(line)
            yield line

    for row in rows_of(chain(unread, more()), dialect, first):
        yield row
        if not length_hint(unread):
            break


def _commented_names(text: str, dialect: Dialect, layout: Layout) -> list[str] | None:
    """numpy writes its header as a comment, `# x1,x2,y`; and `% fat,age` only looks like one."""
    above = next(islice(lines_of(text), max(0, layout.start - 2), None))
    if not above.startswith("# " if dialect.separator.startswith(" ") else ("# ", "% ")):
        return None
    cells = next(rows_of([above[2:].lstrip(" ")], dialect), Row(0, [])).cells
    fits = len(cells) == layout.width and all(map(is_word, cells[1:]))
    fits = fits and (is_word(cells[0]) or not cells[0].strip())
    if fits and above[0] == "%":
        cells[0] = f"% {cells[0]}"
    return [clean(cell) for cell in cells] if fits else None


def _refuse_early(text: str, dialect: Dialect, layout: Layout) -> None:
    """Counting the lines that are surely rows is much quicker than reading them."""
    most, marks = most_rows(layout.width) + SAMPLE, layout.width - 1
    rows = (
        line
        for line in lines_of(text)
        if line.count(dialect.separator) >= marks and line.strip(",; \t\n")
    )
    if next(islice(rows, most, None), None):
        check_size(most, layout.width)
