"""A table in text, with a separator between its cells."""

import io
import re
from itertools import islice

import numpy as np

from perceptron_lab import limits
from perceptron_lab.data.reading.blocks import load_block
from perceptron_lab.data.reading.builder import TableBuilder
from perceptron_lab.data.reading.cells import Decimal, is_ambiguous, is_word, notation_of
from perceptron_lab.data.reading.layout import SAMPLE, Layout, find_layout, is_sentence, sample
from perceptron_lab.data.reading.orange import orange_layout
from perceptron_lab.data.reading.rows import COMMENT, Dialect, Row, blocks_of, lines_of, rows_of
from perceptron_lab.data.reading.separators import find_separator
from perceptron_lab.data.table import Table, check_size, most_rows
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean
from perceptron_lab.work import on_progress

BLOCK = 1 << 16  # characters read at a time
BLOCK_PER_COLUMN = 5_000  # more in a wide table, where each column of a block has a fixed cost
BLANK = ",; \t\n"  # a line of only these is an empty row


def read_delimited(
    text: str, name: str, header: bool | None, decimal: Decimal | None, separator: str | None
) -> Table:
    """Work out the separator and the layout from the first rows, and then read all of them."""
    line_count = text.count("\n")
    if line_count > 3 * limits.ROWS:  # room for blank lines
        raise InputError(
            f"it has {line_count:,} lines, and the limit is {limits.ROWS:,} rows. Use a sample."
        )
    if stated := re.match(r'"?sep=([,;|\t ])"?[,;\t]*(?=\n)', text, re.IGNORECASE):
        text, separator = text[stated.end() :], stated[1]
    filled = (line for line in lines_of(text) if line.strip(BLANK) and not COMMENT.match(line))
    dialect = Dialect(separator or find_separator(list(islice(filled, SAMPLE))))
    layout = _layout(text, dialect, header)
    if line_count > most_rows(layout.width) + SAMPLE:
        _refuse_too_many_rows(text, dialect, layout.width)
    return read_body(text, line_count, name, dialect, layout, decimal)


def read_body(
    text: str, line_count: int, name: str, dialect: Dialect, layout: Layout, decimal: Decimal | None
) -> Table:
    """Read a table whose layout is known."""
    line = layout.start
    position = sum(map(len, islice(lines_of(text), line - 1)))
    top = sample(rows_of(lines_of(text, position), dialect, line))
    decimals = [cell for row in top for cell in row.cells if "." in cell or "," in cell]
    # Where semicolons separate cells, a point often groups thousands.
    is_doubtful = dialect.separator == ";" and not decimal and all(map(is_ambiguous, decimals))
    if is_doubtful and decimals and "." in decimals[0]:
        note = f"Read the point in {clean(decimals[0])} as decimal. If not so, use --decimal comma."
        layout = layout._replace(notes=(*layout.notes, note))
    notation = notation_of(decimals, decimal)._replace(spaced_thousands=dialect.separator != ",")

    table = TableBuilder(layout, notation, line_count)
    for block in blocks_of(text, max(BLOCK, BLOCK_PER_COLUMN * layout.width), position):
        on_progress.get()(position / len(text))
        position += len(block)
        numeric = [column.expects_numbers for column in table.columns]
        if columns := load_block(block, dialect, notation.decimal, numeric):
            table.add_columns(np.arange(line, line + len(columns[0])), columns)
            line += len(columns[0])
        else:
            table.add_rows(rows_of(io.StringIO(block), dialect, line))
            line += block.count("\n")
    return table.finish(name)


def _layout(text: str, dialect: Dialect, header: bool | None) -> Layout:
    """The layout, where the header may also be Orange's, or lie in a comment."""
    top = sample(rows_of(lines_of(text), dialect))
    if header is not False and not dialect.is_spaced and (declared := orange_layout(top)):
        return declared
    if header and top and (names := _commented_names(text, dialect, top[0].line)):
        bare = find_layout(top, False, spaced=dialect.is_spaced)
        if len(names) == bare.width and not all(map(is_word, top[0].filled)):
            return bare._replace(names=names)
    layout = find_layout(top, header, spaced=dialect.is_spaced)
    if layout.names is None and header is None:
        names = _commented_names(text, dialect, layout.start)
        if len(names) == layout.width:
            return layout._replace(names=names)
    return layout


def _commented_names(text: str, dialect: Dialect, first_row: int) -> list[str]:
    """The names in a comment just above the first row, where numpy writes them: `# x1,x2,y`."""
    line = next(islice(lines_of(text), max(0, first_row - 2), None))
    if not line.startswith("# " if dialect.is_spaced else ("# ", "% ")):
        return []
    cells = next(rows_of([line[2:].lstrip(" ")], dialect), Row(0, [])).cells
    names = cells if cells and cells[0].strip() else cells[1:]  # a row index has no name
    if not all(map(is_word, names)) or (dialect.is_spaced and is_sentence(cells)):
        return []
    # In `% fat,age` and `# rooms,# baths`, the sign belongs to the name.
    if cells and (line[0] == "%" or any(cell.startswith("# ") for cell in cells)):
        cells[0] = f"{line[0]} {cells[0]}"
    return [clean(cell) for cell in cells]


def _refuse_too_many_rows(text: str, dialect: Dialect, width: int) -> None:
    """Counting the lines that are surely rows is much quicker than reading them."""
    most = most_rows(width) + SAMPLE
    full_lines = (line for line in lines_of(text) if line.count(dialect.separator) >= width - 1)
    if next(islice((line for line in full_lines if line.strip(BLANK)), most, None), None):
        check_size(most, width)
