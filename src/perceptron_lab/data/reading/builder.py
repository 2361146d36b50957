"""The rows below the header, checked and collected into a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.reading.cells import Notation, is_number, is_word
from perceptron_lab.data.reading.columns import ColumnBuilder
from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.table import Column, Table, check_size, most_rows
from perceptron_lab.errors import InputError
from perceptron_lab.text import count

TOTALS = ("total", "totals", "grand total", "sum", "mean")


class TableBuilder:
    """Takes the rows a block at a time. `line_count` is the most that there can be."""

    def __init__(self, layout: Layout, notation: Notation, line_count: int) -> None:
        self.layout = layout
        room = min(line_count, most_rows(layout.width))
        self.columns = [ColumnBuilder(notation, room) for _ in range(layout.width)]
        self.lines = np.empty(room, np.int64)  # each row's line in the file
        self.row_count = 0
        self.footer: Row | None = None  # a line of words, which is a fault if rows follow it

    def add_rows(self, rows: Iterable[Row]) -> None:
        """Add the examples among these rows. Blank rows, comments and a footer are left out."""
        width, examples = self.layout.width, []
        for row in rows:
            cells = row.cells
            if len(cells) == width and cells[-1].strip():
                examples.append(row)
            elif not row.filled:
                continue
            elif row.fits(width):
                examples.append(Row(row.line, cells[:width]))
            elif cells[0].startswith(("#", "%")) and is_word(cells[0]):
                continue
            elif is_word(cells[0]) and not any(map(is_number, cells)):
                self.footer = self.footer or row
            else:
                raise self._wrong_width(row)
        if examples:
            lines, table = zip(*examples, strict=True)
            self.add_columns(np.array(lines), list(zip(*table, strict=True)))

    def add_columns(self, lines: Ints, columns: Sequence[Floats | Sequence[str]]) -> None:
        if self.footer and lines[-1] > self.footer.line:
            raise self._wrong_width(self.footer)
        rows = slice(self.row_count, self.row_count + len(lines))
        check_size(rows.stop, self.layout.width)
        self.lines[rows] = lines
        for column, cells in zip(self.columns, columns, strict=True):
            column.put(rows, cells)
        self.row_count = rows.stop

    def finish(self, file: str) -> Table:
        if not self.row_count:
            raise InputError("it has no rows of data. Put one example on each line.")
        layout, lines, notes = self.layout, self.lines[: self.row_count], self.layout.notes
        if self.footer:
            notes += (f"Skipped below the data: the text from line {self.footer.line} on.",)
        if self._ends_with_total():
            notes += (f"Skipped line {lines[-1]}, which sums up the others.",)
            lines = lines[:-1]
        columns = []
        for j, builder in enumerate(self.columns):
            column = builder.finish(layout.names[j] if layout.names else "", j, file, lines)
            if j == layout.class_column:
                column = _numbers_as_classes(column)
            columns.append(replace(column, role=layout.roles[j]) if layout.roles else column)
        # A table may begin in a sheet's second column, or after a Markdown bar.
        while len(columns) > 1 and not columns[0].name and columns[0].is_empty:
            del columns[0]
        return Table(file, tuple(columns), layout.names is not None, notes, lines)

    def _ends_with_total(self) -> bool:
        """Whether the last row, and no other, begins with a word such as Total."""
        rows = self.row_count
        first = next((each for each in self.columns if not each.is_empty(rows)), self.columns[0])
        return rows > 2 and first.unique_word(rows - 1).strip(" :").casefold() in TOTALS

    def _wrong_width(self, row: Row) -> InputError:
        advice = (
            "Look for a stray separator or decimal comma, and quote text that holds one."
            if len(row.cells) > self.layout.width
            else "Add what it lacks, with NA for a missing value."
        )
        return InputError(
            f"line {row.line} has {count(len(row.cells), 'cell')}, but the table has "
            f"{count(self.layout.width, 'column')}. {advice}"
        )


def _numbers_as_classes(column: Column) -> Column:
    """For a target that the file declares to be classes. Two numbers are classes anyway."""
    if column.labels or column.fault or len(column.distinct) < 3:
        return column
    return column.with_labels(tuple(f"{value:.15g}" for value in column.distinct))
