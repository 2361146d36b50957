"""Finding a table's columns by the names and numbers that a user gives."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

HIGHEST_POWER = 20


class Input(NamedTuple):
    """A column; or, with a `label`, 1 where a text column has that label and 0 elsewhere."""

    column: int
    label: int | None = None


Product = tuple[Input, ...]


class Names:
    """A name for every column, unique in any letter case. Unnamed features are x1, x2, …"""

    def __init__(self, table: Table, targets: Sequence[int]) -> None:
        self.table = table
        self.names: list[str] = []
        self.index: dict[str, int] = {}
        features = 0
        for j, column in enumerate(table.columns):
            if j in targets:
                unnamed = "f" if len(targets) == 1 else f"f{targets.index(j) + 1}"
            elif is_row_index(table, j):
                unnamed = "index"
            else:
                features += 1
                unnamed = f"x{features}"
            name = column.name or unnamed
            while name.casefold() in self.index:
                name = f"{name}_{j + 1}"
            self.index[name.casefold()] = j
            self.names.append(name)

    def __getitem__(self, j: int) -> str:
        return self.names[j]

    def listing(self, columns: Sequence[int], most: int = 12) -> str:
        return listing([self.names[j] for j in columns], most)

    def of_input(self, chosen: Input) -> str:
        name, labels = self.names[chosen.column], self.table.columns[chosen.column].labels
        return name if chosen.label is None or not labels else f"{name}={labels[chosen.label]}"

    def column(self, wanted: str) -> int | None:
        """The column with this name, or with this number from 1."""
        key = clean(wanted).casefold()
        if key in self.index:
            return self.index[key]
        if re.fullmatch("[0-9]{1,6}", key) and 1 <= int(key) <= len(self.names):
            return int(key) - 1
        return None

    def input(self, wanted: str) -> Input | None:
        """A column, or one value of a text column, such as outlook=sunny."""
        if (j := self.column(wanted)) is not None:
            return Input(j)
        for sign in re.finditer("=", wanted):
            j, value = self.column(wanted[: sign.start()]), clean(wanted[sign.end() :]).casefold()
            if j is not None:
                labels = [label.casefold() for label in self.table.columns[j].labels or ()]
                if value in labels:
                    return Input(j, labels.index(value))
        return None

    def product(self, wanted: str) -> Product | None:
        """An input, a power such as x1^2, or a product such as x1*x2."""
        if single := self.input(wanted):
            return (single,)
        base, _, power = wanted.replace("²", "^2").replace("³", "^3").rpartition("^")
        single = self.input(base)
        if single and re.fullmatch(r"\s*[1-9][0-9]?\s*", power):
            return (single,) * int(power) if int(power) <= HIGHEST_POWER else None
        left, times, right = wanted.replace("·", "*").replace("×", "*").partition("*")
        if times and wanted.count("*") < HIGHEST_POWER:
            first, rest = self.product(left), self.product(right)
            return first + rest if first and rest else None
        return None

    def family(self, wanted: str) -> list[Product]:
        """The columns that a text feature became when it was saved: outlook=rainy, and so on."""
        start = f"{clean(wanted).casefold()}="
        return [(Input(j),) for name, j in self.index.items() if name.startswith(start)]

    def missing(self, option: str, wanted: str) -> InputError:
        return InputError(
            f"{option}: {self.table.name} has no column “{clean(wanted)}”. Give a number from 1 "
            f"to {len(self.names)}, or one of: {listing(self.names)}."
        )


def is_row_index(table: Table, j: int) -> bool:
    """Whether it is a first column that the header leaves unnamed, as pandas and R do."""
    return j == 0 and table.has_header and not table.columns[0].name


def find_targets(table: Table, wanted: Sequence[str] | None) -> list[int]:
    """The columns that are named, or else those that the file declares, or else the last."""
    declared = [j for j, column in enumerate(table.columns) if column.role == "target"]
    usual = declared or [len(table.columns) - 1]
    if not wanted:
        return usual
    names, found = Names(table, usual), []
    for name in wanted:
        j = names.column(name)
        if j is None:
            raise names.missing("--target", name)
        if j in found:
            raise InputError(f"--target names “{names[j]}” twice.")
        found.append(j)
    return found


def with_every_name(table: Table) -> Table:
    """The table, with a name for each column that had none."""
    names = Names(table, find_targets(table, None))
    columns = (replace(column, name=names[j]) for j, column in enumerate(table.columns))
    return replace(table, columns=tuple(columns))
