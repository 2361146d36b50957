"""Targets that come in a file of their own, as when a course hands out X and y apart."""

import re
from dataclasses import replace

import numpy as np

from perceptron_lab.data.reading.cells import Decimal
from perceptron_lab.data.reading.tables import read_table
from perceptron_lab.data.table import Column, Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import count


def with_targets(
    table: Table, data: bytes, name: str, *, decimal: Decimal | None, encoding: str | None
) -> Table:
    """The table, with the targets in `data` as its last columns."""
    # In a file of one column, a space or a decimal comma lies inside a cell.
    has_words = re.search(rb"[A-DF-Za-df-z\x80-\xff]", data) is not None
    one_column = not re.search(rb"[;\t]", data) and (
        decimal == "comma" if b"," in data else has_words
    )

    def read(header: bool | None) -> Table:
        separator = "\t" if one_column else None
        return read_table(
            data, name, header=header, decimal=decimal, encoding=encoding, separator=separator
        )

    targets = read(None)
    if targets.has_header and targets.columns[0].labels and len(targets) == len(table) - 1:
        targets = read(False)  # its first class occurs only once, and was taken for a name
    columns = targets.columns
    if len(targets) == 1 < len(table) == len(columns) and not any(c.labels for c in columns):
        columns = (_stacked(columns),)
    elif len(targets) != len(table):
        raise InputError(
            f"--targets: {name} has {count(len(targets), 'row')}, but {table.name} has "
            f"{len(table):,}. Give one target for each row, with NA for a missing one."
        )
    elif len(columns) > 1 and targets.has_header and _labels_rows(columns[0], table):
        columns = columns[1:]
    features = (replace(c, role=None) if c.role == "target" else c for c in table.columns)
    return replace(
        table,
        columns=(*features, *(replace(column, role="target") for column in columns)),
        notes=(*table.notes, *(f"{name}: {note}" for note in targets.notes)),
    )


def _stacked(row: tuple[Column, ...]) -> Column:
    """Targets that were written on one line, as a column."""
    values = np.concatenate([column.values for column in row])
    return Column("", values, fault=next((column.fault for column in row if column.fault), None))


def _labels_rows(column: Column, table: Table) -> bool:
    """Whether this is a row index or an identifier, which both files then list in one order."""
    twin = next((other for other in table.columns if other.name == column.name), None)
    if twin is None or not table.has_header:
        return not column.name
    if twin.labels != column.labels or not np.array_equal(twin.values, column.values):
        raise InputError(
            f"--targets: its column {column.name or 1} differs from that of {table.name}. "
            "Put the rows of both files in the same order."
        )
    return True
