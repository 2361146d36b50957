"""A table as it was read, before anything is chosen from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab import limits
from perceptron_lab.arrays import Floats, Ints
from perceptron_lab.errors import InputError

Role = Literal["target", "ignored"]
FEW_VALUES = 10  # so many whole numbers may be classes
SPARE_COLUMNS = 10  # beside the features: targets, an index, names


def distinct(values: Floats) -> Floats:
    """The different values, in order. `np.unique` would import numpy.ma, which slows start-up."""
    return np.sort(np.unique_counts(values).values)


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` is NaN where a cell is missing.

    In a text column, `values` holds indices into `labels`.
    """

    name: str  # empty where the file gives none
    values: Floats
    labels: tuple[str, ...] | None = None
    fault: str | None = None  # why it cannot be used, such as a mistyped number, with its line
    reading: str | None = None  # how its units were read, such as "46% as 0.46"
    role: Role | None = None  # if the file itself says what the column is for

    @cached_property
    def row_count(self) -> int:
        """How many rows have a value."""
        return len(self.values) - int(np.count_nonzero(np.isnan(self.values)))

    @cached_property
    def distinct(self) -> Floats:
        """The different values, in order."""
        return distinct(self.values[~np.isnan(self.values)])

    @property
    def is_empty(self) -> bool:
        return len(self.values) > 0 and not self.fault and not self.row_count

    @property
    def is_names(self) -> bool:
        """Whether it is text that seldom or never repeats, as the names of people or cars do."""
        different = len(self.labels or ())
        return different == self.row_count > 2 or different > max(FEW_VALUES, self.row_count / 2)

    def with_labels(self, labels: tuple[str, ...]) -> Column:
        """As text, with one label for each of the distinct values."""
        codes = np.searchsorted(self.distinct, self.values)
        return replace(self, values=np.where(np.isnan(self.values), np.nan, codes), labels=labels)

    def without_unused_labels(self) -> Column:
        if not self.labels:
            return self
        used = tuple(self.labels[int(code)] for code in self.distinct)
        return self.with_labels(used) if used else replace(self, labels=None)

    @cached_property
    def class_count(self) -> int:
        """How many classes the column may hold, or 0 if it looks like names or measurements."""
        if self.labels:
            return 0 if self.is_names or len(self.labels) < 2 else len(self.labels)
        top = self.values[:1000]  # this spares most long columns the sorting
        if (top > np.floor(top)).any() or len(distinct(top[~np.isnan(top)])) > FEW_VALUES:
            return 0
        different = len(self.distinct)
        repeats = 3 * different <= 2 * self.row_count
        return different if repeats and 1 < different <= FEW_VALUES else 0


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, under the name of their file or built-in set."""

    name: str
    columns: tuple[Column, ...]
    has_header: bool = True
    notes: tuple[str, ...] = ()  # what the user should know about how it was read
    lines: Ints | None = None  # each row's line in the user's file, if it came from one

    def __len__(self) -> int:
        return len(self.columns[0].values)

    @property
    def is_from_file(self) -> bool:
        """Whether a user's file gave it. Only then may its columns need to be guessed."""
        return self.lines is not None


def numeric_table(name: str, names: Sequence[str], rows: ArrayLike) -> Table:
    cells = np.array(rows, float).reshape(-1, len(names))
    return Table(name, tuple(map(Column, names, cells.T, strict=True)))


def most_rows(width: int) -> int:
    """The limit on the rows of a table with so many columns."""
    return min(limits.ROWS, limits.CELLS // max(1, width - SPARE_COLUMNS))


def check_size(rows: int, width: int) -> None:
    if width > limits.FEATURES + SPARE_COLUMNS:
        raise InputError(
            f"it has {width:,} columns, and the limit is {limits.FEATURES:,} features. "
            "Keep fewer columns."
        )
    if rows > most_rows(width):
        raise InputError(
            f"it has more than {most_rows(width):,} rows, the limit for {width:,} columns. "
            "Use a sample of the rows."
        )
