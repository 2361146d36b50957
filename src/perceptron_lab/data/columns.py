"""Finding a table's columns by the names and numbers that a user gives."""

import re
from collections.abc import Sequence

from perceptron_lab.data.dataset import Term
from perceptron_lab.data.table import Table
from perceptron_lab.errors import InputError
from perceptron_lab.text import clean, listing

HIGHEST_POWER = 20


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

    def column(self, wanted: str) -> int | None:
        key = clean(wanted).casefold()
        if key in self.index:
            return self.index[key]
        if re.fullmatch("[0-9]{1,6}", key) and 1 <= int(key) <= len(self.names):
            return int(key) - 1
        return None

    def term(self, wanted: str) -> Term | None:
        """A column, a power such as x1^2, or a product such as x1*x2."""
        if (j := self.column(wanted)) is not None:
            return (j,)
        base, _, power = wanted.replace("²", "^2").replace("³", "^3").rpartition("^")
        j = self.column(base)
        if j is not None and re.fullmatch(r"\s*[1-9][0-9]?\s*", power):
            return (j,) * int(power) if int(power) <= HIGHEST_POWER else None
        left, times, right = wanted.replace("·", "*").replace("×", "*").partition("*")
        if times and wanted.count("*") < HIGHEST_POWER:
            first, rest = self.term(left), self.term(right)
            return first + rest if first and rest else None
        return None

    def missing(self, option: str, wanted: str) -> InputError:
        return InputError(
            f"{option}: {self.table.name} has no column “{clean(wanted)}”. Give a number from 1 "
            f"to {len(self.names)}, or one of: {listing(self.names)}."
        )


def is_row_index(table: Table, j: int) -> bool:
    return j == 0 and table.has_header and not table.columns[0].name


def find_targets(table: Table, wanted: Sequence[str] | None) -> list[int]:
    last = [len(table.columns) - 1]
    if not wanted:
        return last
    names, found = Names(table, last), []
    for name in wanted:
        j = names.column(name)
        if j is None:
            raise names.missing("--target", name)
        if j in found:
            raise InputError(f"--target names “{names.names[j]}” twice.")
        found.append(j)
    return found
