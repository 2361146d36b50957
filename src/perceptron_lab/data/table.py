"""A table as it was read, before anything is chosen from it."""

from dataclasses import dataclass

from perceptron_lab.arrays import Floats


@dataclass(frozen=True, eq=False)
class Column:
    """One column. `values` is NaN where a cell is missing.

    In a text column, `values` holds indices into `labels`.
    """

    name: str  # empty where the file gives none
    values: Floats
    labels: tuple[str, ...] | None = None
    fault: str | None = None  # why it cannot be used, such as a mistyped number, with its line


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    has_header: bool = True
    notes: tuple[str, ...] = ()  # what the user should know about how it was read

    def __len__(self) -> int:
        return len(self.columns[0].values)
