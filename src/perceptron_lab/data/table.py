"""A table as it was read, before anything is chosen from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from perceptron_lab.arrays import Floats, Ints

Role = Literal["target", "ignored"]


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


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    has_header: bool = True
    notes: tuple[str, ...] = ()  # what the user should know about how it was read
    lines: Ints | None = None  # each row's line in the user's file, if it came from one

    def __len__(self) -> int:
        return len(self.columns[0].values)


def numeric_table(name: str, names: Sequence[str], rows: ArrayLike) -> Table:
    cells = np.array(rows, float).reshape(-1, len(names))
    return Table(name, tuple(map(Column, names, cells.T)))
