"""The rows below the header, checked and collected into a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.reading.cells import Notation, is_number, is_word
from perceptron_lab.data.reading.columns import ColumnBuilder
from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.reading.size import check_size
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import count

TOTALS = ("total", "totals", "grand total", "sum", "mean")


class TableBuilder:
    def __init__(self, layout: Layout, notation: Notation) -> None:
        self.layout, self.notation = layout, notation
        self.columns = [ColumnBuilder(notation) for _ in range(layout.width)]
        self.lines: list[Ints] = []
        self.row_count = 0
        self.footer: Row | None = None  # a line of words, which is a fault if rows follow it

    def add_rows(self, rows: Iterable[Row]) -> None:
        width = self.layout.width
        kept = []
        for row in rows:
            cells = row.cells
            if len(cells) == width and cells[-1].strip():
                kept.append(row)
            elif not row.filled:
                continue
            elif row.fits(width):
                kept.append(Row(row.line, cells[:width]))
            elif cells[0].startswith(("#", "%")) and is_word(cells[0]):
                continue
            elif is_word(cells[0]) and not any(map(is_number, cells)):
                self.footer = self.footer or row
            else:
                raise self._uneven(row)
        if kept:
            lines, table = zip(*kept, strict=True)
            self.add_columns(np.array(lines), list(zip(*table, strict=True)))

    def add_columns(self, lines: Ints, columns: Sequence[Floats | Sequence[str]]) -> None:
        if self.footer and lines[-1] > self.footer.line:
            raise self._uneven(self.footer)
        self.row_count += len(lines)
        check_size(self.row_count, self.layout.width)
        self.lines.append(lines)
        for column, cells in zip(self.columns, columns, strict=True):
            column.add(cells)

    def finish(self, file: str) -> Table:
        if not self.lines:
            raise InputError("it has no rows of data. Put one example on each line.")
        layout, lines, columns = self.layout, np.concatenate(self.lines), []
        notes = layout.notes
        if self.footer:
            notes += (f"Skipped below the data: the text from line {self.footer.line} on.",)
        first = next((builder for builder in self.columns if not builder.is_empty), self.columns[0])
        if len(lines) > 2 and (first.unique_last_cell() or "").strip(" :").casefold() in TOTALS:
            notes += (f"Skipped line {lines[-1]}, which sums up the others.",)
            lines = lines[:-1]
            for builder in self.columns:
                builder.drop_last()
        for j, builder in enumerate(self.columns):
            name = layout.names[j] if layout.names else ""
            place = f"column {j + 1} ({name[:40]})" if name else f"column {j + 1}"
            column = builder.finish(name, file, place, lines)
            column = _numbers_as_classes(column) if j == layout.class_column else column
            columns.append(replace(column, role=layout.roles[j]) if layout.roles else column)
        # A table may begin in a sheet's second column, or after a Markdown bar.
        while len(columns) > 1 and not columns[0].name and columns[0].is_empty:
            del columns[0]
        return Table(file, tuple(columns), layout.names is not None, notes, lines)

    def _uneven(self, row: Row) -> InputError:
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
    """For a target that is declared to be classes. Two numbers are taken so anyway."""
    if column.labels or column.fault or len(column.distinct) < 3:
        return column
    return column.with_labels(tuple(f"{value:.15g}" for value in column.distinct))
