"""One column's cells, collected a block at a time and then judged as numbers or text."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import compress

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.data.reading.cells import (
    CURRENCIES,
    MISSING,
    SWAP_POINT_AND_COMMA,
    Notation,
    diagnosis,
    is_gap,
    is_number,
    looks_mistyped,
    split_unit,
)
from perceptron_lab.data.table import Column
from perceptron_lab.text import clean, number

_AS_NAN = {form: "nan" for cell in MISSING for form in (cell, cell.upper())}
_ACCOUNTANTS_MINUS = rf"[{CURRENCIES}]?\([{CURRENCIES}]?[\d.,]+%?\)|[\d.,]+-"


class ColumnBuilder:
    """Keeps a block of numbers as floats, and any other block as indices into `spellings`."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.blocks: list[Floats | Ints] = []
        self.spellings: dict[str, int] = {}

    @property
    def expects_numbers(self) -> bool:
        """Whether the latest block was all numbers and gaps, as the next will probably be."""
        return bool(self.blocks) and self.blocks[-1].dtype == np.float64

    def add(self, cells: Floats | Sequence[str]) -> None:
        if isinstance(cells, np.ndarray):
            self.blocks.append(cells)
        elif (values := _as_numbers(cells, self.notation)) is not None:
            self.blocks.append(values)
        else:
            for cell in dict.fromkeys(cells):
                self.spellings.setdefault(cell, len(self.spellings))
            self.blocks.append(np.fromiter(map(self.spellings.__getitem__, cells), np.int64))

    @property
    def is_empty(self) -> bool:
        return not self.spellings and all(np.isnan(block).all() for block in self.blocks)

    def unique_last_cell(self) -> str | None:
        """The last cell, if it is kept as text and no other is spelt like it."""
        code = len(self.spellings) - 1
        if self.expects_numbers or self.blocks[-1][-1] != code:
            return None
        uses = sum(int((block == code).sum()) for block in self.blocks if block.dtype == np.int64)
        return next(reversed(self.spellings)) if uses == 1 else None

    def drop_last(self) -> None:
        if self.unique_last_cell() is not None:
            self.spellings.popitem()
        self.blocks[-1] = self.blocks[-1][:-1]

    def finish(self, name: str, file: str, place: str, lines: Ints) -> Column:
        """The column. `place` names it in a message, and `lines` has each row's line."""
        blocks, self.blocks = self.blocks, []
        values = np.concatenate(blocks, dtype=np.float64)
        if not self.spellings:
            return Column(name, values)
        is_spelt = [block.dtype == np.int64 for block in blocks]
        rows = np.flatnonzero(np.repeat(is_spelt, list(map(len, blocks))))
        codes, cells = values[rows].astype(np.int64), list(self.spellings)
        values[rows] = np.nan
        numeric = np.fromiter(map(is_number, cells), np.bool_)
        words = ~numeric & ~np.fromiter(map(is_gap, cells), np.bool_)
        if _is_text(cells, codes, numeric, words, int(np.count_nonzero(values == values))):
            return _text_column(name, values, rows, codes, cells)

        read = np.array([self.notation.read(cell) for cell in cells], np.float64)
        example, misfits = _units(cells, read)
        wrong = misfits | ((numeric | words) & ~(np.abs(read) <= limits.MAGNITUDE))
        values[rows] = np.where(wrong, np.nan, read)[codes]
        if not wrong.any():
            return Column(name, values, reading=example)
        faults = np.flatnonzero(wrong[codes])
        row, cell = rows[faults[0]], cells[codes[faults[0]]]
        fault = f"{file}: line {lines[row]}, {place}: {diagnosis(cell, self.notation)}"
        if len(faults) > 1:
            fault += f" The column has {len(faults) - 1:,} more like it."
        elif row == 0 and not name and not is_number(cell):
            fault += " If the line is a header, add --header yes."
        return Column(name, values, fault=fault)


def within_limit(values: Floats) -> bool:
    return not (np.abs(values) > limits.MAGNITUDE).any()


def _text_column(name: str, values: Floats, rows: Ints, codes: Ints, cells: list[str]) -> Column:
    """Text: `cells[codes]` in these `rows`, and elsewhere the numbers in `values`, spelt out."""
    numbered = np.flatnonzero(values == values)
    numbers, which = np.unique(values[numbered], return_inverse=True)
    labels: list[str] = []
    indices: dict[str, float] = dict.fromkeys(MISSING, math.nan)

    def index(cell: str) -> float:
        label = cell if cell.isascii() and cell.isalnum() else clean(cell)
        key = unicodedata.normalize("NFKC", label).casefold()
        if key not in indices:
            indices[key] = len(labels)
            labels.append(label)
        return indices[key]

    values[rows] = np.array([index(cell) for cell in cells])[codes]
    values[numbered] = np.array([index(f"{number:.15g}") for number in numbers])[which]
    return Column(name, values, tuple(labels) or None)


def _as_numbers(cells: Sequence[str], notation: Notation) -> Floats | None:
    """The cells as Python's `float` reads them, if it can read them all."""
    text = "\0".join(cells).replace("−", "-")
    if notation.decimal == "comma":
        text = text.translate(SWAP_POINT_AND_COMMA)
    plain = text.split("\0")
    if "_" in text or len(plain) != len(cells):  # Python would read 1_0 as ten
        return None
    try:
        values = np.fromiter(map(float, map(_AS_NAN.get, plain, plain)), np.float64)
    except ValueError:
        return None
    return values if within_limit(values) else None


def _is_text(cells: list[str], codes: Ints, numeric: Flags, words: Flags, numbers: int) -> bool:
    """A few words among numbers are typos. Many are codes, or classes such as 1, 2 and more."""
    counts = np.bincount(codes)
    numbers += int(counts[numeric].sum())
    word_count = int(counts[words].sum())
    if numbers and any(map(re.compile(_ACCOUNTANTS_MINUS).fullmatch, compress(cells, words))):
        return False
    if word_count == 1 or (numbers and word_count == 2):
        return word_count > numbers and not all(map(looks_mistyped, compress(cells, words)))
    many = word_count > 4 and 5 * word_count > numbers
    return not numbers or word_count > numbers or (many and (words.sum() > 4 or len(cells) < 12))


def _units(cells: list[str], read: Floats) -> tuple[str | None, Flags]:
    """An example of how the column's unit was read, and which cells do not go with that unit."""
    units = np.array([split_unit(cell)[1] for cell in cells])
    units[np.isnan(read)] = ""
    if not (with_unit := np.flatnonzero(units != "")).size:
        return None, np.zeros(len(cells), np.bool_)
    first = with_unit[0]
    misfits = (units != units[first]) & (units != "")
    if units[first] == "%":
        misfits |= (units == "") & (np.abs(read) > 1)  # beside 46%, is 51 a share of 0.51?
    return f"{clean(cells[first])} as {number(read[first], 12)}", misfits
