"""One column's cells, collected a block at a time and then judged to be numbers or text."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, count

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.data.reading.cells import (
    MISSING,
    SWAP_POINT_AND_COMMA,
    Notation,
    diagnosis,
    is_gap,
    is_number,
    looks_mistyped,
    may_be_negative,
    split_unit,
)
from perceptron_lab.data.table import Column
from perceptron_lab.text import clean, number

_AS_NAN = {form: "nan" for cell in MISSING for form in (cell, cell.upper())}


class ColumnBuilder:
    """A block of plain numbers goes into `numbers`. Any other block is kept as it is spelt."""

    def __init__(self, notation: Notation, room: int) -> None:
        self.notation = notation
        self.numbers = np.empty(room)
        self.spellings: dict[str, int] = defaultdict(count(1).__next__)  # each has a code, from 1
        self.codes = np.zeros(room, np.int32)  # 0 where the cell is in `numbers`
        self.expects_numbers = False  # as the latest block had

    def put(self, rows: slice, cells: Floats | Sequence[str]) -> None:
        numbers = cells if isinstance(cells, np.ndarray) else _plain_numbers(cells, self.notation)
        self.expects_numbers = numbers is not None
        self.numbers[rows] = np.nan if numbers is None else numbers
        if numbers is None:
            self.codes[rows] = np.fromiter(map(self.spellings.__getitem__, cells), np.int32)

    def is_empty(self, row_count: int) -> bool:
        return not self.spellings and bool(np.isnan(self.numbers[:row_count]).all())

    def unique_word(self, row: int) -> str:
        """The cell in this row, if no other is spelt like it and it is no plain number."""
        code = self.codes[row]
        is_unique = code and np.count_nonzero(self.codes == code) == 1
        return list(self.spellings)[code - 1] if is_unique else ""

    def finish(self, name: str, j: int, file: str, lines: Ints) -> Column:
        """Column j of the file, for as many rows as there are `lines`."""
        values = self.numbers[: len(lines)]
        rows = np.flatnonzero(self.codes[: len(lines)]) if self.spellings else np.arange(0)
        if not len(rows):
            return Column(name, values)
        codes = self.codes[rows].astype(np.int64) - 1
        cells = list(self.spellings)[: codes.max() + 1]  # a row of totals may have been dropped
        numeric = np.fromiter(map(is_number, cells), np.bool_)
        words = ~numeric & ~np.fromiter(map(is_gap, cells), np.bool_)
        counts = np.bincount(codes)
        number_count = int(np.count_nonzero(~np.isnan(values)) + counts[numeric].sum())
        if _is_text(cells, words, int(counts[words].sum()), number_count):
            return self._text_column(name, values, rows, codes, cells)

        read = np.array([self.notation.read(cell) for cell in cells], np.float64)
        reading, other_units = _units(cells, read)
        is_faulty = other_units | ((numeric | words) & ~(np.abs(read) <= limits.MAGNITUDE))
        values[rows] = np.where(is_faulty, np.nan, read)[codes]
        faults = np.flatnonzero(is_faulty[codes])
        if not len(faults):
            return Column(name, values, reading=reading)
        row, cell = rows[faults[0]], cells[codes[faults[0]]]
        place = f"column {j + 1} ({name[:40]})" if name else f"column {j + 1}"
        fault = f"{file}: line {lines[row]}, {place}: {diagnosis(cell, self.notation)}"
        if len(faults) > 1:
            fault += f" The column has {len(faults) - 1:,} more like it."
        elif row == 0 and not name and not is_number(cell):
            fault += " If the line is a header, add --header yes."
        return Column(name, values, fault=fault)

    def _text_column(
        self, name: str, values: Floats, rows: Ints, codes: Ints, cells: list[str]
    ) -> Column:
        """These `rows` hold `cells[codes]`. Any numbers in `values` become labels too."""
        labels: list[str] = []
        indices: dict[str, float] = dict.fromkeys(MISSING, math.nan)

        def index(cell: str) -> float:
            label = clean(cell)
            key = unicodedata.normalize("NFKC", label).casefold()
            if key not in indices:
                indices[key] = len(labels)
                labels.append(label)
            return indices[key]

        number_rows = np.flatnonzero(~np.isnan(values))
        values[rows] = np.array([index(cell) for cell in cells])[codes]
        if len(number_rows):  # 1.0 is one label, whether its block was kept as numbers or not
            spelling = {self.notation.read(cell): cell for cell in reversed(cells)}
            numbers, which = np.unique(values[number_rows], return_inverse=True)
            found = [index(spelling.get(each, f"{each:.15g}")) for each in numbers.tolist()]
            values[number_rows] = np.array(found)[which]
        return Column(name, values, tuple(labels) or None)


def within_limit(values: Floats) -> bool:
    return not (np.abs(values) > limits.MAGNITUDE).any()


def _plain_numbers(cells: Sequence[str], notation: Notation) -> Floats | None:
    """The cells as Python's `float` reads them, if it can read them all."""
    text = "\0".join(cells).replace("−", "-")
    if notation.decimal == "comma":
        text = text.translate(SWAP_POINT_AND_COMMA)
    plain = text.split("\0")
    if "_" in text or len(plain) != len(cells):  # Python would read 1_0 as ten
        return None
    try:
        values = np.fromiter(map(float, map(_AS_NAN.get, plain, plain, strict=True)), np.float64)
    except ValueError:
        return None
    return values if within_limit(values) else None


def _is_text(cells: list[str], words: Flags, word_count: int, number_count: int) -> bool:
    """A few words among numbers are typos. Many are codes, or classes such as 1, 2 and more."""
    different_words = list(compress(cells, words))
    if number_count and any(map(may_be_negative, different_words)):
        return False
    if word_count == 1 or (number_count and word_count == 2):
        return word_count > number_count and not all(map(looks_mistyped, different_words))
    if not number_count or word_count > number_count:
        return True
    has_many_words = word_count > 4 and 5 * word_count > number_count
    return has_many_words and (len(different_words) > 4 or len(cells) < 12)


def _units(cells: list[str], read: Floats) -> tuple[str | None, Flags]:
    """An example of how the column's unit was read, and which cells do not go with that unit."""
    units = np.array([split_unit(cell)[1] for cell in cells])
    units[np.isnan(read)] = ""
    has_unit = units != ""
    if not has_unit.any():
        return None, has_unit
    first = int(has_unit.argmax())
    others = has_unit & (units != units[first])
    if units[first] == "%":
        others |= ~has_unit & (np.abs(read) > 1)  # beside 46%, is 51 a share of 0.51?
    return f"{clean(cells[first])} as {number(read[first], 12)}", others
