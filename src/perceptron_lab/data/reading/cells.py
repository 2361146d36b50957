"""What one cell says: a number, a word or nothing."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from perceptron_lab import limits
from perceptron_lab.text import clean

Decimal = Literal["point", "comma"]

MISSING = frozenset({"", "?", "na", "n/a", "nan", "<na>", "#n/a", "null"})
# Among numbers these are gaps too, but among words they may be classes, as in + and -.
GAPS = MISSING | {"-", "--", "—", ".", "none", "missing", "n.a."}
SWAP_POINT_AND_COMMA = str.maketrans(".,", ",.")
CURRENCIES = "$€£¥₹₽₩₺₴₪₫₱￥"

_TO_ASCII = str.maketrans("−–‐‑－＋．，％⁄\xa0\u202f", "-----+.,%/  ", "\u200b\u200e\u200f\ufeff")
_PLAIN = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf|infinity)")
# No letter but an exponent's: this spares most words a closer look.
_NUMERAL = re.compile(r"\W*+\d[\W\deE]*+(?<!,)")
_ACCOUNTANTS_MINUS = re.compile(rf"[{CURRENCIES}]?\([{CURRENCIES}]?[\d.,]+%?\)|[\d.,]+-")
# These are compiled only for a file that needs them.
_THOUSANDS = r"[-+]?[1-9]\d{0,2}([, '’])\d{3}(\1\d{3})*(\.\d+)?"
_DECIMAL_OR_THOUSANDS = r"[-+]?[1-9]\d{0,2}[., ]\d{3}"
_FRACTION = r"([-+]?)(?:(\d{1,3}) )?(0|[1-9]\d{0,2})/([1-9]\d{0,2}|1000)"
_WITH_UNIT = rf"([-+]?)([{CURRENCIES}]) ?(.+)|(.+?) ?([%{CURRENCIES}])"
_LARGEST_DENOMINATOR = 32  # of a fraction above 1, since 120/80 is a blood pressure


class Notation(NamedTuple):
    """How a table writes its numbers."""

    decimal: Decimal = "point"
    stated: bool = False  # by the user, so that 1,234 cannot be read two ways
    spaced_thousands: bool = True  # false between commas, where 1 200 may have lost one

    def read(self, cell: str) -> float | None:
        """The cell's value, or None if it is no number or can be read two ways."""
        digits, unit = split_unit(cell)
        if self.decimal == "comma":
            digits = digits.translate(SWAP_POINT_AND_COMMA)
        if unit == "%" and ("e" in digits or "inf" in digits):
            return None
        scale = "e-2" if unit == "%" else ""  # dividing by 100 would round twice
        if _PLAIN.fullmatch(digits):
            return float(digits + scale)
        if unit == "/":
            return _fraction(digits)
        if grouped := re.fullmatch(_THOUSANDS, digits):
            is_price = unit != "" and unit in CURRENCIES  # which has no three decimals
            is_spaced = grouped[1] == " " and self.spaced_thousands
            if self.stated or is_price or is_spaced or not is_ambiguous(cell):
                return float(digits.replace(grouped[1], "") + scale)
        return None


_POINT, _COMMA = Notation("point", stated=True), Notation("comma", stated=True)


def notation_of(cells: Iterable[str], decimal: Decimal | None) -> Notation:
    """The stated notation, or else the one in which more of the cells are numbers."""
    if decimal:
        return Notation(decimal, stated=True)
    voters = [cell for cell in cells if "," in cell or "." in cell]
    if not any("," in cell for cell in voters):
        return Notation()
    with_point = sum(_POINT.read(cell) is not None for cell in voters)
    with_comma = sum(_COMMA.read(cell) is not None for cell in voters)
    return Notation("comma" if with_comma > with_point else "point")


def split_unit(cell: str) -> tuple[str, str]:
    """The cell without its unit, and the unit: a currency, %, / for a fraction, or nothing."""
    cell = _tidy(cell)
    if _PLAIN.fullmatch(cell):
        return cell, ""
    if len(cell) < 40 and (found := re.fullmatch(_WITH_UNIT, cell)):
        return (found[1] + found[3], found[2]) if found[2] else (found[4], found[5])
    return cell, "/" if "/" in cell else ""


def is_number(cell: str) -> bool:
    """Whether it is a number with either decimal mark."""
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
    """Whether it is like 1,234, which is a little over one or over a thousand."""
    return re.fullmatch(_DECIMAL_OR_THOUSANDS, split_unit(cell)[0]) is not None


def looks_mistyped(cell: str) -> bool:
    """Whether it is like 1..5, 3.2x or O.5, but not x1."""
    typo = r"[-+.,]*\d[-+.,\d ]*\D?[-+.,\d ]*|[-+]?\D[.,]\d+"
    return len(cell) < 40 and re.fullmatch(typo, _tidy(cell)) is not None


def may_be_negative(cell: str) -> bool:
    """Whether it is like (1.5) or 1.5-, as accountants write −1.5. But (1) may be a footnote."""
    return _ACCOUNTANTS_MINUS.fullmatch(cell) is not None


def diagnosis(cell: str, notation: Notation) -> str:
    """Why a cell among numbers cannot be used, and what to do."""
    shown = clean(cell[:40]) + ("…" if len(cell) > 40 else "")
    if (value := notation.read(cell)) is not None:
        if abs(value) <= limits.MAGNITUDE:
            return f"“{shown}” has another unit than the rest of the column. Use one unit."
        return f"“{shown}” is too large; the limit is {limits.MAGNITUDE:g}. Correct or remove it."
    if is_ambiguous(cell):
        return (
            f"“{shown}” can be read two ways, as a decimal or as thousands. "
            "Say which mark is the decimal one with --decimal point or --decimal comma."
        )
    if may_be_negative(cell):
        return f"“{shown}” may or may not be negative. If it is, write it like -1.5."
    if is_number(cell):
        other = "comma" if notation.decimal == "point" else "point"
        return (
            f"“{shown}” is not a number with a decimal {notation.decimal}. "
            f"Correct it, or use --decimal {other}."
        )
    return f"“{shown}” is not a number. Correct it, or write NA if the value is missing."


def _fraction(text: str) -> float | None:
    """The value of 3/4 or 1 1/2, but not of the date 03/2024."""
    if not (found := re.fullmatch(_FRACTION, text)):
        return None
    whole, top, bottom = (int(part or 0) for part in found.groups()[1:])
    if top > bottom > _LARGEST_DENOMINATOR:
        return None
    return (-1 if found[1] == "-" else 1) * (whole * bottom + top) / bottom


def _tidy(cell: str) -> str:
    return (cell if cell.isascii() else cell.translate(_TO_ASCII)).strip().lower()
