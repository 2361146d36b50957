"""The rows below the header, checked and gathered into a table."""

from collections.abc import Iterable, Sequence

import numpy as np

from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.data.reading.cells import Notation, is_number, is_word
from perceptron_lab.data.reading.columns import Gatherer
from perceptron_lab.data.reading.layout import Layout
from perceptron_lab.data.reading.rows import Row
from perceptron_lab.data.reading.size import check_size
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import count

BATCH = 30_000  # cells held as strings at a time
FEWEST_ROWS = 200  # in a batch, however wide: each column of it has a fixed cost
TOTALS = ("total", "totals", "grand total", "sum", "mean")


class Body:
    def __init__(self, layout: Layout, notation: Notation) -> None:
        self.layout = layout
        self.columns = [Gatherer(notation) for _ in range(layout.width)]
        self.lines: list[Ints] = []
        self.footer: Row | None = None  # a line of words, which is a fault if rows follow it
        self.batch_rows = max(FEWEST_ROWS, BATCH // layout.width)

    def add_rows(self, rows: Iterable[Row]) -> None:
        width = self.layout.width
        kept = []
        for row in rows:
            cells = row.cells
            if len(cells) == width and cells[-1].strip():
                kept.append(row)
            elif not row.filled:
                continue
            elif len(cells) >= width and not "".join(cells[width:]).strip():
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
        check_size(self.columns[0].length + len(lines), self.layout.width)
        self.lines.append(lines)
        for gatherer, cells in zip(self.columns, columns, strict=True):
            if isinstance(cells, np.ndarray):
                gatherer.add_numbers(cells)
            else:
                gatherer.add_cells(cells)

    def table(self, file: str) -> Table:
        if not self.lines:
            raise InputError("it has no rows of data. Put one example on each line.")
        lines = np.concatenate(self.lines)
        names = self.layout.names or [""] * self.layout.width
        columns = [
            gatherer.column(name, file, f"column {j}" + f" ({name[:40]})" * bool(name), lines)
            for j, (name, gatherer) in enumerate(zip(names, self.columns, strict=True), 1)
        ]
        # A table may begin in a sheet's second column, or after a Markdown bar.
        while len(columns) > 1 and _is_margin(columns[0]):
            del columns[0]
        notes = self.layout.notes
        if self.footer:
            notes += (f"Skipped below the data: the text from line {self.footer.line} on.",)
        if _ends_in_total(columns[0]):
            notes += (f"Skipped line {lines[-1]}, which sums up the others.",)
            columns = [_without_last(column) for column in columns]
        return Table(file, tuple(columns), self.layout.names is not None, notes)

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


def _is_margin(column: Column) -> bool:
    return not column.name and not column.fault and bool(np.isnan(column.values).all())


def _ends_in_total(column: Column) -> bool:
    """Whether the last row has a label such as Total, and no other row has."""
    if not column.labels or column.labels[-1].casefold().rstrip(":") not in TOTALS:
        return False
    rows = np.flatnonzero(column.values == len(column.labels) - 1)
    return bool(rows[0] == len(column.values) - 1 > 1)


def _without_last(column: Column) -> Column:
    values = column.values[:-1]
    labels = column.labels
    if labels and len(labels) - 1 not in values:
        labels = labels[:-1]
    return Column(column.name, values, labels or None, column.fault)
