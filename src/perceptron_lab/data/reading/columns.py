"""One column's cells, gathered a batch at a time and then judged as numbers or text."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import compress

import numpy as np

from perceptron_lab import limits
from perceptron_lab.arrays import Flags, Floats, Ints
from perceptron_lab.data.reading.cells import (
    MISSING,
    SWAP_MARKS,
    Notation,
    complaint,
    is_gap,
    is_number,
    looks_mistyped,
)
from perceptron_lab.data.table import Column
from perceptron_lab.text import clean

_AS_NAN = {form: "nan" for cell in MISSING for form in (cell, cell.upper())}
_ACCOUNTANTS_MINUS = re.compile(r"\([\d.,]+\)|[\d.,]+-")


class Gatherer:
    """Keeps a batch of numbers as floats, and any other batch as indices into `spellings`."""

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self.numbers: list[tuple[int, Floats]] = []  # each with the row at which it starts
        self.others: list[tuple[int, Ints]] = []
        self.spellings: dict[str, int] = {}
        self.length = 0
        self.gaps: set[str] = set()  # as this column spells them

    @property
    def plain(self) -> bool:
        """Whether the latest batch was all numbers and gaps, as the next will probably be."""
        return not self.others or self.others[-1][0] + len(self.others[-1][1]) < self.length

    def add_numbers(self, values: Floats) -> None:
        self.numbers.append((self.length, values))
        self.length += len(values)

    def add_cells(self, cells: Sequence[str]) -> None:
        values = _as_numbers(cells, self.notation)
        if values is not None:
            self.gaps |= _AS_NAN.keys() & compress(cells, np.isnan(values).tolist())
            self.add_numbers(values)
            return
        for cell in dict.fromkeys(cells):
            self.spellings.setdefault(cell, len(self.spellings))
        codes = np.fromiter(map(self.spellings.__getitem__, cells), np.int64, len(cells))
        self.others.append((self.length, codes))
        self.length += len(cells)

    def column(self, name: str, file: str, place: str, lines: Ints) -> Column:
        """The finished column. `place` names it in a message, and `lines` has each row's line."""
        values = np.full(self.length, np.nan)
        while self.numbers:
            start, batch = self.numbers.pop()
            values[start : start + len(batch)] = batch
        if not self.others:
            return Column(name, values)
        rows = np.concatenate([np.arange(at, at + len(codes)) for at, codes in self.others])
        codes = np.concatenate([codes for _, codes in self.others])
        cells = list(self.spellings)
        numeric = np.fromiter(map(is_number, cells), np.bool_, len(cells))
        words = ~numeric & ~np.fromiter(map(is_gap, cells), np.bool_, len(cells))
        if _is_text(cells, codes, numeric, words, int(np.count_nonzero(values == values))):
            return _text_column(name, values, rows, codes, cells)
        read = np.array([self.notation.read(cell) for cell in cells], np.float64)
        wrong = (numeric | words) & ~(np.abs(read) <= limits.MAGNITUDE)
        values[rows] = np.where(wrong, np.nan, read)[codes]
        if not wrong.any():
            return Column(name, values)
        faults = np.flatnonzero(wrong[codes])
        row, cell = rows[faults[0]], cells[codes[faults[0]]]
        fault = f"{file}: line {lines[row]}, {place}: {complaint(cell, self.notation)}"
        if len(faults) > 1:
            fault += f" The column has {len(faults) - 1:,} more like it."
        elif row == 0 and not name and not is_number(cell):
            fault += " If the line is a header, add --header yes."
        return Column(name, values, fault=fault)


def within_limit(values: Floats) -> bool:
    return not (np.abs(values) > limits.MAGNITUDE).any()


def _as_numbers(cells: Sequence[str], notation: Notation) -> Floats | None:
    """The quick way, for a batch that has only usual numbers and usual gaps."""
    text = "\0".join(cells)
    if "_" in text:  # Python would read 1_0 as ten
        return None
    if notation.mark == "comma" or "−" in text:
        text = text.replace("−", "-")
        plain = (text.translate(SWAP_MARKS) if notation.mark == "comma" else text).split("\0")
        if len(plain) != len(cells):
            return None
        cells = plain
    try:
        values = np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None
    return values if within_limit(values) else None


def _is_text(cells: list[str], codes: Ints, numeric: Flags, words: Flags, numbers: int) -> bool:
    """A few words among numbers are slips. Many are codes, or classes such as 1, 2 and more."""
    counts = np.bincount(codes)
    numbers += int(counts[numeric].sum())
    wordy = int(counts[words].sum())
    if numbers and any(map(_ACCOUNTANTS_MINUS.fullmatch, compress(cells, words))):
        return False
    if wordy == 1 or (numbers and wordy == 2):
        slips = all(map(looks_mistyped, compress(cells, words)))
        return wordy > numbers and not slips
    many = wordy > 4 and 5 * wordy > numbers
    return not numbers or wordy > numbers or (many and (words.sum() > 4 or len(cells) < 12))


def _text_column(name: str, values: Floats, rows: Ints, codes: Ints, cells: list[str]) -> Column:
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
