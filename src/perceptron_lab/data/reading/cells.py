"""What one cell says: a number, a word or nothing."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from perceptron_lab import limits
from perceptron_lab.text import clean

Decimal = Literal["point", "comma"]

MISSING = frozenset({"", "?", "na", "n/a", "nan", "<na>", "#n/a", "null"})
# Among numbers these are gaps too, but among words they may be classes, as in + and -.
GAPS = MISSING | {"-", "--", "—", ".", "none", "missing", "n.a."}

_SIGNS = str.maketrans("−–‐‑－＋．，", "-----+.,", "\u200b\u200e\u200f\ufeff")
_PLAIN = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf|infinity)")
# No letter but an exponent's: this spares most words a closer look.
_NUMERAL = re.compile(r"\W*+\d[\W\deE]*+(?<!,)")
_GROUPED = r"[-+]?[1-9]\d{0,2}([, '’\xa0\u202f])\d{3}(\1\d{3})*(\.\d+)?"
_EITHER = r"[-+]?[1-9]\d{0,2}[., ]\d{3}"
SWAP_MARKS = str.maketrans(".,", ",.")


class Notation(NamedTuple):
    """How a table writes its numbers."""

    mark: Decimal = "point"
    stated: bool = False  # by the user, so that 1,234 cannot be read two ways

    def read(self, cell: str) -> float | None:
        cell = _tidy(cell)
        if self.mark == "comma":
            cell = cell.translate(SWAP_MARKS)
        if _PLAIN.fullmatch(cell):
            return float(cell)
        grouped = re.fullmatch(_GROUPED, cell)
        if grouped and (self.stated or not is_ambiguous(cell)):
            return float(cell.replace(grouped[1], ""))
        return None


_POINT, _COMMA = Notation("point", stated=True), Notation("comma", stated=True)


def notation_of(cells: Iterable[str], decimal: Decimal | None) -> Notation:
    """The stated notation, or else the one in which more of the cells are numbers."""
    if decimal:
        return Notation(decimal, stated=True)
    marked = [cell for cell in cells if "," in cell or "." in cell]
    if not any("," in cell for cell in marked):
        return Notation()
    votes = Counter((_POINT.read(cell) is None, _COMMA.read(cell) is None) for cell in marked)
    return Notation("comma" if votes[True, False] > votes[False, True] else "point")


def is_number(cell: str) -> bool:
    """In either notation."""
    if _PLAIN.fullmatch(cell):
        return True
    if not _NUMERAL.fullmatch(cell):
        return False
    return _POINT.read(cell) is not None or _COMMA.read(cell) is not None


def is_gap(cell: str) -> bool:
    return _tidy(cell) in GAPS


def is_word(cell: str) -> bool:
    return not is_number(cell) and not is_gap(cell)


def is_ambiguous(cell: str) -> bool:
    """1,234 is a little over one, or over a thousand."""
    return re.fullmatch(_EITHER, _tidy(cell)) is not None


def looks_mistyped(cell: str) -> bool:
    """Such as 1..5, 3.2x or O.5, but not x1."""
    slip = r"[-+.,]*\d[-+.,\d ]*\D?[-+.,\d ]*|[-+]?\D[.,]\d+"
    return len(cell) < 40 and re.fullmatch(slip, _tidy(cell)) is not None


def complaint(cell: str, notation: Notation) -> str:
    """Why a cell among numbers cannot be used, and what to do."""
    shown = clean(cell[:40]) + "…" * (len(cell) > 40)
    if notation.read(cell) is not None:
        return f"“{shown}” is too large; the limit is {limits.MAGNITUDE:g}. Correct or remove it."
    if is_ambiguous(cell):
        return (
            f"“{shown}” can be read two ways, as a decimal or as thousands. "
            "Say which mark is the decimal one with --decimal point or --decimal comma."
        )
    if is_number(cell):
        other = "comma" if notation.mark == "point" else "point"
        return (
            f"“{shown}” is not a number with a decimal {notation.mark}. "
            f"Correct it, or use --decimal {other}."
        )
    return f"“{shown}” is not a number. Correct it, or write NA if the value is missing."


def _tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_SIGNS)).strip().lower()
