"""Data that a Python program holds: a DataFrame, or X and y."""

from dataclasses import replace
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab import limits
from perceptron_lab.data.source import Source
from perceptron_lab.data.table import Column, Table, check_size
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean


@runtime_checkable
class Frame(Protocol):
    """A DataFrame, of pandas or of a library like it."""

    columns: Any

    def __getitem__(self, name: Any) -> Any: ...


def is_missing(cell: object) -> bool:
    return cell is None or str(cell) in ("nan", "<NA>", "NaT", "")


def column_of(name: str, cells: ArrayLike) -> Column:
    """A column of numbers if all the cells are numbers, and otherwise a column of text."""
    array = np.asarray(cells)
    if array.ndim != 1:
        raise InputError(f"“{name}” must be one column, with one value for each row.")
    if array.dtype.kind not in "biuf":
        texts = ["" if is_missing(cell) else clean(str(cell)) for cell in array]
        try:
            array = np.array([text or "nan" for text in texts], float)
        except ValueError:
            labels = sorted(set(texts) - {""})
            codes = {label: float(code) for code, label in enumerate(labels)}
            return Column(name, np.array([codes.get(t, np.nan) for t in texts]), tuple(labels))
    if array.dtype == np.float32:  # by way of text, so that 0.1 stays 0.1
        array = array.astype(str)
    numbers = array.astype(float)
    if (np.abs(numbers) > limits.MAGNITUDE).any():
        raise InputError(f"“{name}” has a number past the limit of {limits.MAGNITUDE:g}.")
    return Column(name, numbers)


def columns_of(data: Any, letter: str) -> list[Column]:
    if isinstance(data, Frame):
        return [column_of(clean(str(name)), data[name]) for name in data.columns]
    try:
        array = np.asarray(data)
    except ValueError:
        raise InputError(f"The rows of {letter} are not all of one length.") from None
    if array.ndim == 1:
        return [column_of(clean(str(getattr(data, "name", None) or letter)), array)]
    if array.ndim != 2:
        raise InputError(f"{letter} must have a row for each example.")
    return [column_of(f"{letter}{j + 1}", cells) for j, cells in enumerate(array.T)]


def table_of(columns: list[Column]) -> Table:
    if len(columns) < 2 or not len(columns[0].values):
        raise InputError("The data need a row or more, with a feature and a target.")
    if len({column.name for column in columns}) < len(columns):
        raise InputError("Two columns have the same name. Rename one.")
    check_size(len(columns[0].values), len(columns))
    return Table("data", tuple(columns))


def source_of(data: Frame | tuple[ArrayLike, ArrayLike]) -> Source:
    if isinstance(data, Frame):
        return Source(table_of(columns_of(data, "x")))
    if not isinstance(data, tuple | list) or len(data) != 2:
        raise InputError("Give a built-in set's name, a path, a DataFrame, or a pair (X, y).")
    X, y = columns_of(data[0], "x"), columns_of(data[1], "y")
    if X and y and len(X[0].values) != len(y[0].values):
        raise InputError(f"X has {len(X[0].values):,} rows, but y has {len(y[0].values):,}.")
    features, targets = (tuple(column.name for column in part) for part in (X, y))
    table = table_of(X + [replace(column, role="target") for column in y])
    return Source(table, {"features": features, "target": targets})
